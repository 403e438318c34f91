//! Certificates. A listener signs its own, and the invite pins it, so no authority has a say.

use std::sync::Arc;
use std::time::{Duration, SystemTime};

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::{CryptoProvider, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use rustls::version::TLS13;
use rustls::{DigitallySignedStruct, SignatureScheme};
use safi_core::ecs::BoxError;
use web_transport_quinn::quinn::crypto::rustls::{QuicClientConfig, QuicServerConfig};
use web_transport_quinn::{ALPN, crypto, quinn};

const DAY: Duration = Duration::from_secs(24 * 3600);

// The other provider, which has post-quantum ciphers, takes minutes to build and more tools to cross-compile.
#[allow(deprecated)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}

/// With a new certificate, whose hash comes second.
pub(super) fn server() -> Result<(quinn::ServerConfig, [u8; 32]), BoxError> {
    // Browsers take a pinned certificate only if it has this kind of key, and lasts under 14 days.
    let key = rcgen::KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256)?;
    let (mut params, now) = (
        rcgen::CertificateParams::new(["safi".to_owned()])?,
        SystemTime::now(),
    );
    (params.not_before, params.not_after) = ((now - DAY / 2).into(), (now + 13 * DAY).into());
    let certificate = params.self_signed(&key)?.der().clone();
    let fingerprint = crypto::sha256(&provider(), &certificate)
        .as_ref()
        .try_into()?;

    let mut config = rustls::ServerConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])?
        .with_no_client_auth()
        .with_single_cert(
            vec![certificate],
            PrivatePkcs8KeyDer::from(key.serialize_der()).into(),
        )?;
    config.alpn_protocols = vec![ALPN.into()];
    let config = Arc::new(QuicServerConfig::try_from(config)?);
    Ok((quinn::ServerConfig::with_crypto(config), fingerprint))
}

/// The library's own builder pins too, but always binds to every address, and panics without IPv6.
pub(super) fn client(fingerprint: [u8; 32]) -> Result<quinn::ClientConfig, BoxError> {
    let mut config = rustls::ClientConfig::builder_with_provider(provider())
        .with_protocol_versions(&[&TLS13])?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(Pinned(fingerprint, provider())))
        .with_no_client_auth();
    config.alpn_protocols = vec![ALPN.into()];
    Ok(quinn::ClientConfig::new(Arc::new(
        QuicClientConfig::try_from(config)?,
    )))
}

#[derive(Debug)]
struct Pinned([u8; 32], Arc<CryptoProvider>);

impl ServerCertVerifier for Pinned {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match crypto::sha256(&self.1, certificate).as_ref() == self.0 {
            true => Ok(ServerCertVerified::assertion()),
            false => Err(rustls::Error::General(
                "its certificate is not the one in the invite".into(),
            )),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls12_signature(
            message,
            certificate,
            signed,
            &self.1.signature_verification_algorithms,
        )
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signed: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        verify_tls13_signature(
            message,
            certificate,
            signed,
            &self.1.signature_verification_algorithms,
        )
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.1.signature_verification_algorithms.supported_schemes()
    }
}
