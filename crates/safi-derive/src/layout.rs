//! The code that saves and loads a type, field by field.

use proc_macro2::{Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::ext::IdentExt;
use syn::{Attribute, Data, DeriveInput, Ident, LitStr, Member};

/// What the attributes of a variant or a field say about saving it.
#[derive(Default)]
struct Notes {
    former_names: Vec<String>,
    unsaved: bool,
    is_skipped: bool,
    has_default: bool,
    default_function: Option<syn::ExprPath>,
}

impl Notes {
    fn of(attributes: &[Attribute]) -> syn::Result<Self> {
        let mut notes = Self::default();
        for attribute in attributes {
            if attribute.path().is_ident("serde") {
                notes.add_serde(attribute);
            } else if attribute.path().is_ident("component") {
                attribute.parse_nested_meta(|meta| {
                    match meta.path.get_ident().map(ToString::to_string).as_deref() {
                        Some("was") => {
                            (notes.former_names).push(meta.value()?.parse::<LitStr>()?.value())
                        }
                        Some("unsaved") => notes.unsaved = true,
                        _ => return Err(meta.error("expected `was` or `unsaved`")),
                    }
                    Ok(())
                })?;
            }
        }
        Ok(notes)
    }

    /// serde reports its own mistakes, so what is not understood here is passed over.
    fn add_serde(&mut self, attribute: &Attribute) {
        let Ok(list) = attribute.meta.require_list() else {
            return;
        };
        let tokens: Vec<_> = list.tokens.clone().into_iter().collect();
        let is_comma =
            |token: &TokenTree| matches!(token, TokenTree::Punct(mark) if mark.as_char() == ',');
        for option in tokens.split(is_comma) {
            let text = option
                .get(2)
                .and_then(|text| syn::parse2::<LitStr>(text.to_token_stream()).ok());
            match option.first().map(ToString::to_string).as_deref() {
                Some("alias" | "rename") => self.former_names.extend(text.map(|text| text.value())),
                Some("skip" | "skip_serializing" | "skip_deserializing") => self.is_skipped = true,
                Some("default") => {
                    self.has_default = true;
                    self.default_function = text.and_then(|text| text.parse().ok());
                }
                _ => {}
            }
        }
    }
}

/// The pieces of code for one variant, or for a struct.
struct Arms {
    description: TokenStream,
    write: TokenStream,
    read: TokenStream,
    /// For each field, its `Fit` or `Unfit`.
    fits: Vec<TokenStream>,
}

fn local(name: &str) -> Ident {
    Ident::new(name, Span::mixed_site())
}

fn arms(
    save: &TokenStream,
    path: TokenStream,
    names: &[String],
    fields: &syn::Fields,
    number: Option<u32>,
) -> syn::Result<Arms> {
    let (out, from) = (local("__out"), local("__from"));
    let (place, mut fits) = (local("__place"), vec![]);
    let (mut described, mut bound, mut written, mut read) = (vec![], vec![], vec![], vec![]);
    for (nth, (field, member)) in fields.iter().zip(fields.members()).enumerate() {
        let notes = Notes::of(&field.attrs)?;
        if notes.unsaved {
            read.push(quote!(#member: ::core::default::Default::default()));
            continue;
        }
        let name = match &member {
            Member::Named(name) => name.unraw().to_string(),
            Member::Unnamed(index) => index.index.to_string(),
        };
        let (ty, value) = (&field.ty, format_ident!("__field{nth}"));
        let probe = quote!((&&&#save::Probe::<#ty>::NEW));
        let default = match &notes.default_function {
            Some(function) => quote!(::core::option::Option::Some(#function())),
            None => quote!((&#save::Probe::<#ty>::NEW).default_value()),
        };
        let Notes {
            former_names,
            is_skipped,
            has_default,
            ..
        } = notes;
        described.push(quote!(#save::Field {
            names: &[#name, #(#former_names),*],
            opaque: || #probe.opaque(),
            is_skipped: #is_skipped,
            has_own_default: #has_default,
            write_default: |#out| {
                let __written = #default.map(|#value| #probe.write_field(&#value, #out));
                __written.transpose().map(|__written| __written.is_some())
            },
        }));
        fits.push(quote!(#probe.fit()));
        let in_field = quote!(.map_err(|__cause| #save::in_field(#name, __cause))?);
        bound.push(quote!(#member: ref #value));
        written.push(quote!(#probe.write_field(#value, #out) #in_field;));
        read.push(quote!(#member: #probe.read_field(#from) #in_field));
    }
    let start = number.map(|number| quote!(#out.variant(#number)?;));
    Ok(Arms {
        description: quote!(#save::Variant {
            names: &[#(#names),*],
            fields: &[#(#described),*],
        }),
        write: quote!(#path { #(#bound,)* .. } => { #start #(#written)* ::core::result::Result::Ok(()) }),
        read: quote!(#place.fill(#path { #(#read),* })),
        fits,
    })
}

/// An expression of the type `Layouts<Self>`.
fn of_fields(input: &DeriveInput, save: &TokenStream) -> syn::Result<TokenStream> {
    let (value, out, from) = (local("__value"), local("__out"), local("__from"));
    let (all, read) = match &input.data {
        Data::Struct(data) if !crate::is_packed(input) => {
            let only = arms(save, quote!(Self), &[], &data.fields, None)?;
            let read = only.read.clone();
            (vec![only], read)
        }
        Data::Enum(data) => {
            let all = (0..).zip(&data.variants).map(|(number, variant)| {
                let (ident, mut names) = (&variant.ident, Notes::of(&variant.attrs)?.former_names);
                names.insert(0, ident.unraw().to_string());
                arms(
                    save,
                    quote!(Self::#ident),
                    &names,
                    &variant.fields,
                    Some(number),
                )
            });
            let all = all.collect::<syn::Result<Vec<_>>>()?;
            let reads = (0u32..)
                .zip(&all)
                .map(|(number, Arms { read, .. })| quote!(#number => #read,));
            let read = quote!(match #from.variant()? {
                #(#reads)*
                __other => ::core::result::Result::Err(#save::no_variant(__other)),
            });
            (all, read)
        }
        _ => return Ok(quote!((&#save::Unfit.whole::<Self>()).whole_layout())),
    };
    let descriptions = all.iter().map(|one| &one.description);
    let writes = all.iter().map(|one| &one.write);
    let (fits, fit, place) = (
        all.iter().flat_map(|one| &one.fits),
        local("__fit"),
        local("__place"),
    );
    Ok(quote!({
        let #fit = #save::Fit;
        #(let #fit = #fit.and(#fits);)*
        #save::Layouts::with_fields(
            (&#fit.whole::<Self>()).whole_layout(),
            const { &[#(#descriptions),*] },
            |#value: &Self, #out, _| match *#value { #(#writes)* },
            |#from, _, #place| #read,
        )
    }))
}

/// The call that gives a description its layouts.
pub(crate) fn with_layouts(input: &DeriveInput, ecs: &TokenStream) -> syn::Result<TokenStream> {
    let save = quote!(#ecs::save::derived);
    let (of_fields, by_hand) = (of_fields(input, &save)?, local("__by_hand"));
    Ok(quote!(.with_layouts({
        use #save::probes::*;
        if #save::IS_BUILT {
            match (&#save::Probe::<Self>::NEW).layout_by_hand() {
                ::core::option::Option::Some(#by_hand) => #by_hand,
                ::core::option::Option::None => #of_fields,
            }
        } else {
            #save::Layouts::NONE
        }
    })))
}
