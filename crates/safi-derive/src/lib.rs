//! Derive macros for Safi. Use them through the `safi` crate.

mod layout;

use proc_macro::TokenStream;
use proc_macro_crate::{FoundCrate, crate_name};
use proc_macro2::TokenTree;
use quote::{ToTokens, format_ident, quote};
use syn::{DeriveInput, LitStr, parse_macro_input};

/// Makes a type a component, which can sit on entities or be a singleton.
///
/// The type must be `Clone`, so that snapshots can hold it. If it is also `Serialize` and
/// `Deserialize`, it is in checksums, scenes and the Inspector; if it is `Default`, the editor can
/// add it and scenes can leave its fields out. A generic type has these only if its own bounds
/// imply them, as `T: Serialize + DeserializeOwned` does.
///
/// Save games hold it field by field, so it is enough that each field's type has serde.
///
/// `#[component(...)]` takes:
///
/// | option | meaning |
/// |---|---|
/// | `name = "Old"` | its name in files; the default is the type's own |
/// | `path = "game::old::Type"` | stands for the type's Rust path, so that it can be moved or renamed with no effect on files, checksums or the order of queries; paths in `safi::` are Safi's own |
/// | `was = "Old"` | a name that it has in older save games; also for a field or a variant, and may be repeated |
/// | `unsaved` | left out of save games: a singleton stays as it is through a load, an entity loses it, and a field goes back to its type's default |
/// | `transient` | a singleton outside the simulation: never rewound or saved, so it needs no `Clone` |
/// | `internal` | rewound, but kept out of scenes, the Inspector, copies and undo |
/// | `tracked` | `&mut T` is a wrapper that notes each write, for `World::propagate` and diffs; needs `Copy` |
/// | `interior_mutable` | it can change behind `&T`, so every snapshot copies it anew; implied by a field whose type names an atomic or a lock, but not by one inside another type |
/// | `derived` | recomputed from other components, so snapshots skip it and a restore may reset it; fill it by `World::propagate` or in every frame, not under a `Changed` filter; needs `Copy + Default` |
/// | `check = function` | a `fn(&Self) -> Result<(), String>` that says what is wrong with a value; opening a scene warns of it, and the Inspector shows it |
/// | `heap = function` | a `fn(&Self) -> usize` giving its bytes on the heap, for history's memory budget; the default is its serialized size, or what its `Vec`s, `String`s and maps hold if that is more |
#[proc_macro_derive(Component, attributes(component))]
pub fn derive_component(input: TokenStream) -> TokenStream {
    expand(&parse_macro_input!(input as DeriveInput))
        .unwrap_or_else(syn::Error::into_compile_error)
        .into()
}

#[derive(Default)]
struct Options {
    name: Option<LitStr>,
    path: Option<LitStr>,
    former_names: Vec<LitStr>,
    unsaved: bool,
    transient: bool,
    internal: bool,
    tracked: bool,
    /// For Safi's `Transform` alone.
    leading_padding: Option<syn::LitInt>,
    derived: bool,
    interior_mutable: bool,
    check: Option<syn::Path>,
    heap: Option<syn::Path>,
}

fn options(input: &DeriveInput) -> syn::Result<Options> {
    let mut options = Options::default();
    for attribute in input
        .attrs
        .iter()
        .filter(|a| a.path().is_ident("component"))
    {
        attribute.parse_nested_meta(|meta| {
            match meta.path.get_ident().map(ToString::to_string).as_deref() {
                Some("name") => options.name = Some(meta.value()?.parse()?),
                Some("path") => options.path = Some(type_path(meta.value()?.parse()?)?),
                Some("was") => options.former_names.push(meta.value()?.parse()?),
                Some("unsaved") => options.unsaved = true,
                Some("transient") => options.transient = true,
                Some("internal") => options.internal = true,
                Some("tracked") => options.tracked = true,
                Some("leading_padding") => options.leading_padding = Some(meta.value()?.parse()?),
                Some("derived") => options.derived = true,
                Some("interior_mutable") => options.interior_mutable = true,
                Some("check") => options.check = Some(meta.value()?.parse()?),
                Some("heap") => options.heap = Some(meta.value()?.parse()?),
                _ => {
                    return Err(meta.error(
                        "expected `name`, `path`, `was`, `unsaved`, `transient`, `internal`, `tracked`, `derived`, `interior_mutable`, `check` or `heap`",
                    ));
                }
            }
            Ok(())
        })?;
    }
    Ok(options)
}

fn type_path(text: LitStr) -> syn::Result<LitStr> {
    match text.parse_with(syn::Path::parse_mod_style) {
        Ok(_) => Ok(text),
        Err(_) => Err(syn::Error::new(
            text.span(),
            "expected a path such as \"game::units::Health\", without generic arguments",
        )),
    }
}

/// Whether a field's type names one of the usual thread-safe cells. Rust offers no way to ask.
fn has_cell(data: &syn::Data) -> bool {
    fn names_cell(tokens: proc_macro2::TokenStream) -> bool {
        tokens.into_iter().any(|token| match token {
            TokenTree::Group(inner) => names_cell(inner.stream()),
            TokenTree::Ident(name) => {
                let name = name.to_string();
                name.starts_with("Atomic") || ["Mutex", "RwLock", "OnceLock"].contains(&&*name)
            }
            _ => false,
        })
    }
    let fields: Vec<_> = match data {
        syn::Data::Struct(data) => data.fields.iter().collect(),
        syn::Data::Enum(data) => data.variants.iter().flat_map(|one| &one.fields).collect(),
        syn::Data::Union(data) => data.fields.named.iter().collect(),
    };
    (fields.iter()).any(|field| names_cell(field.ty.to_token_stream()))
}

/// A packed struct's fields cannot be borrowed.
fn is_packed(input: &DeriveInput) -> bool {
    input.attrs.iter().any(|attribute| {
        attribute.path().is_ident("repr")
            && attribute.to_token_stream().to_string().contains("packed")
    })
}

/// Counts what the standard containers among a struct's fields hold.
fn containers(
    input: &DeriveInput,
    ecs: &proc_macro2::TokenStream,
) -> Option<proc_macro2::TokenStream> {
    let syn::Data::Struct(data) = &input.data else {
        return None;
    };
    let members = data.fields.members();
    (!data.fields.is_empty() && !is_packed(input)).then(|| {
        quote!(.with_containers(|value: &Self| {
            #[allow(unused_imports)]
            use #ecs::describe::{IsContainer as _, IsOpaque as _};
            let sizes = [#((&#ecs::describe::Field(&value.#members)).heap()),*];
            sizes.iter().sum()
        }))
    })
}

/// The path of `safi-ecs` from the crate being compiled, which may depend on it only indirectly.
fn ecs_path() -> proc_macro2::TokenStream {
    for (package, within) in [
        ("safi-ecs", quote!()),
        ("safi-core", quote!(::ecs)),
        ("safi", quote!(::ecs)),
    ] {
        let name = match crate_name(package) {
            Ok(FoundCrate::Name(name)) => name,
            Ok(FoundCrate::Itself) => package.replace('-', "_"),
            Err(_) => continue,
        };
        let name = format_ident!("{name}");
        return quote!(::#name #within);
    }
    quote!(::safi::ecs)
}

fn expand(input: &DeriveInput) -> syn::Result<proc_macro2::TokenStream> {
    let options = options(input)?;
    let ecs = ecs_path();
    let ident = &input.ident;
    let (impl_generics, type_generics, where_clause) = input.generics.split_for_impl();

    let transient = options.transient;
    let padding = options.leading_padding.iter();
    let tracking = if options.tracked {
        quote!(Logged)
    } else {
        quote!(Plain)
    };
    let constructor = match (options.transient, options.derived) {
        (true, _) => quote!(transient),
        (_, true) => quote!(derived),
        _ => quote!(cloned),
    };
    let name = options.name.map(|name| quote!(.named(#name)));
    let path = options.path.map(|path| quote!(.with_path(#path)));
    let internal = options.internal.then(|| quote!(.internal()));
    let cell =
        (options.interior_mutable || has_cell(&input.data)).then(|| quote!(.interior_mutable()));
    let check = options.check.map(|check| quote!(.with_check(#check)));
    let heap = options.heap.map(|heap| quote!(.with_heap(#heap)));
    let heap = heap.or_else(|| containers(input, &ecs));
    let former_names = options.former_names;
    let unsaved = options.unsaved.then(|| quote!(.unsaved()));
    let layout = (!transient)
        .then(|| layout::with_layouts(input, &ecs))
        .transpose()?;
    let listed = (!transient && input.generics.params.is_empty()).then(|| {
        let save = quote!(#ecs::save::derived);
        quote!(#save::inventory::submit!(#save::Derived::of::<#ident>());)
    });

    let add_to = quote! {
        #[cold]
        #[inline(never)]
        fn __add_to(world: &mut #ecs::World) -> usize {
            #ecs::describe::add_type::<Self>(world)
        }
    };

    Ok(quote! {
        #listed

        #[automatically_derived]
        impl #impl_generics #ecs::Component for #ident #type_generics #where_clause {
            type Tracking = #ecs::describe::#tracking;
            const TRANSIENT: bool = #transient;
            #(const LEADING_PADDING: usize = #padding;)*
            #add_to

            #[inline(never)]
            #[allow(unused_imports)]
            fn describe() -> #ecs::describe::Description<Self> {
                #[allow(unused_imports)]
                use #ecs::describe::{HasDefault as _, HasSerde as _, HasSerialize as _};
                #[allow(unused_imports)]
                use #ecs::describe::{LacksDefault as _, LacksSerde as _, LacksSerialize as _};
                let probe = &#ecs::describe::Probe::<Self>::NEW;
                probe.add_default(probe.add_serde(probe.add_fingerprint(
                    #ecs::describe::Description::#constructor() #name #path #internal #cell #check #heap
                        .formerly(&[#(#former_names),*]) #unsaved #layout
                )))
            }
        }
    })
}
