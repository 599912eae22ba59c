//! The name template.

use syn::{LitStr, ext::IdentExt};

use crate::{
    ast::{Declaration, NameArgument, Parameter},
    errors::Errors,
    spelling::{element_type, remedy},
};

/// Whether `name` is C++ identifiers joined by `::`. Nothing else may reach a symbol or an exported header.
pub fn is_qualified_name(name: &str) -> bool {
    name.split("::").all(|part| {
        part.starts_with(|first: char| !first.is_ascii_digit())
            && part.chars().all(|it| it.is_ascii_alphanumeric() || it == '_')
    })
}

/// The family and its arguments. Without angle brackets, those are the parameters in order.
pub fn template(
    declaration: &Declaration,
    parameters: &[Parameter],
    errors: &mut Errors,
) -> (String, Vec<NameArgument>) {
    let ident = &declaration.item.ident;
    let name =
        declaration.options.name.clone().unwrap_or_else(|| LitStr::new(&ident.unraw().to_string(), ident.span()));
    let text = name.value();
    let (family, list) =
        text.split_once('<').map_or((text.trim(), None), |(family, list)| (family.trim(), Some(list.trim())));
    if !is_qualified_name(family) || list.is_some_and(|list| !list.ends_with('>')) {
        errors.at(&name, "a name is a C++ one, such as \"popops::Scale\" or \"popops::Scale<T, true>\"");
        return (String::new(), Vec::new());
    }
    let Some(list) = list.and_then(|list| list.strip_suffix('>')) else {
        return (family.to_owned(), parameters.iter().cloned().map(NameArgument::Parameter).collect());
    };
    let (before, words) = (errors.len(), list.split(',').map(str::trim));
    let arguments: Vec<_> = words.clone().filter_map(|word| argument(word, &name, parameters, errors)).collect();
    if errors.len() == before {
        for Parameter { ident, .. } in
            parameters.iter().filter(|parameter| !words.clone().any(|word| parameter.ident == word))
        {
            errors.at(
                &name,
                format!(
                    "the name leaves out `{ident}`, so two instances could share it: add `{ident}` to its arguments"
                ),
            );
        }
    }
    (family.to_owned(), arguments)
}

fn argument(word: &str, name: &LitStr, parameters: &[Parameter], errors: &mut Errors) -> Option<NameArgument> {
    let parameter = parameters.iter().find(|parameter| parameter.ident == word).cloned().map(NameArgument::Parameter);
    let variant = word.rsplit_once("::").filter(|_| is_qualified_name(word));
    let argument = parameter
        .or(element_type(word).map(NameArgument::Element))
        .or(word.parse().ok().map(NameArgument::Bool))
        .or(word.parse().ok().map(NameArgument::Integer))
        .or(variant.map(|(of, name)| NameArgument::Variant { of: of.to_owned(), name: name.to_owned() }));
    if argument.is_none() {
        let names: Vec<_> = parameters.iter().map(|parameter| parameter.ident.to_string()).collect();
        let remedy = remedy(word, &names.iter().map(String::as_str).collect::<Vec<_>>());
        errors.at(name, format!("`{word}` in the name is neither a literal nor a parameter: {remedy}"));
    }
    argument
}
