//! The descriptor, and the assertions about each field that need its types.

use proc_macro2::{Span, TokenStream};
use quote::{ToTokens, format_ident, quote, quote_spanned};
use syn::{Expr, ExprRange, RangeLimits, spanned::Spanned};

use super::{context::Vertex, source::location};
use crate::{
    ast::{Analysis, Constraint, Field, LevelSetting, NameArgument, Parameter, ParameterKind, Placement},
    rewrite::{self, lower_uses, replace_free_names},
    spelling::{as_written, doc_comment, pascal_case},
};

pub struct Describer<'a>(pub &'a Vertex<'a>);

impl Describer<'_> {
    pub fn descriptor(&self, analysis: &Analysis) -> TokenStream {
        let Vertex { declaration, runtime, .. } = self.0;
        let (options, family, doc) = (&declaration.options, &analysis.family, doc_comment(&declaration.item.attrs));
        let location = location(declaration.item.ident.span(), runtime);
        let arguments = analysis.arguments.iter().map(|argument| self.name_argument(argument));
        let fields = declaration.fields.iter().map(|field| self.field(field));
        let requirements = options.requires.iter().map(|requirement| self.formula(requirement));
        let constraints = options.constraints.iter().map(|constraint| self.constraint(constraint));
        let cycles = self.optional(options.cycles.as_ref().map(|cycles| self.formula(cycles)));
        let (assembly, levels) = (self.condition(options.assembly.as_ref(), false), self.levels(options.levels.iter()));
        let tolerance = options.tolerance.as_ref().map_or(quote!(0.0), |tolerance| self.constant(tolerance));
        quote! {
            &#runtime::Descriptor {
                family: #family,
                arguments: &[#(#arguments),*],
                doc: #doc,
                location: #location,
                fields: &[#(#fields),*],
                requirements: &[#(#requirements),*],
                constraints: &[#(#constraints),*],
                cycles: #cycles,
                tolerance: #tolerance,
                assembly: #assembly,
                levels: #levels,
            }
        }
    }

    fn optional(&self, value: Option<TokenStream>) -> TokenStream {
        value.map_or(quote!(::core::option::Option::None), |value| quote!(::core::option::Option::Some(#value)))
    }

    fn constant(&self, expr: &Expr) -> TokenStream {
        lower_uses(expr, &self.0.parameters, self.0.runtime).into_token_stream()
    }

    fn condition(&self, expr: Option<&Expr>, default: bool) -> TokenStream {
        expr.map_or(quote!(#default), |expr| self.constant(expr))
    }

    fn name_argument(&self, argument: &NameArgument) -> TokenStream {
        let runtime = self.0.runtime;
        let variant = match argument {
            NameArgument::Parameter(Parameter { ident, kind }) => match kind {
                ParameterKind::Type => quote!(Type(<#ident as #runtime::Element>::TYPE)),
                ParameterKind::Bool => quote!(Bool(#ident)),
                ParameterKind::Integer => quote!(Integer(#ident as ::core::primitive::i128)),
                ParameterKind::Enum(of) => return quote!(#runtime::variant::<#of>(#ident).1),
            },
            NameArgument::Element(element) => {
                let element = format_ident!("{element}");
                quote!(Type(#runtime::ElementType::#element))
            }
            NameArgument::Bool(value) => quote!(Bool(#value)),
            NameArgument::Integer(value) => quote!(Integer(#value)),
            NameArgument::Variant { of, name } => quote!(Variant { of: #of, name: #name }),
        };
        quote!(#runtime::TemplateArgument::#variant)
    }

    fn levels<'a>(&self, settings: impl Iterator<Item = &'a LevelSetting>) -> TokenStream {
        let runtime = self.0.runtime;
        let settings = settings.map(|LevelSetting { level, kind }| {
            let [level, kind] = [level, kind].map(|ident| format_ident!("{}", pascal_case(&ident.to_string())));
            quote!(.with(#runtime::Kind::#kind, #runtime::Level::#level))
        });
        quote!(#runtime::Levels::DEFAULT #(#settings)*)
    }

    fn formula(&self, expr: &Expr) -> TokenStream {
        self.formula_written_as(expr, &as_written(expr))
    }

    /// Each end of the range is converted by itself, so the two may have different types, as in `-1..table.len()`.
    fn values(&self, range: &ExprRange) -> TokenStream {
        let runtime = self.0.runtime;
        let [start, end] = [&range.start, &range.end].map(|end| {
            self.optional(end.as_ref().map(|end| quote_spanned!(end.span()=> #runtime::RangeEnd::into_value(#end))))
        });
        let inclusive = matches!(range.limits, RangeLimits::Closed(_));
        let expr = syn::parse_quote!(#runtime::ValueRange { start: #start, end: #end, inclusive: #inclusive });
        self.formula_written_as(&expr, &as_written(range))
    }

    /// A contract as a function, in which each field's name stands for its shape.
    fn formula_written_as(&self, expr: &Expr, text: &str) -> TokenStream {
        let (vertex, runtime) = (self.0, self.0.runtime);
        let (mut body, mut reads) = (lower_uses(expr, &vertex.parameters, runtime), Vec::<&Field>::new());
        replace_free_names(&mut body, |ident| {
            let span = Span::call_site().located_at(ident.span());
            let Some(field) = vertex.declaration.field(ident) else {
                return (ident == "row").then(|| quote_spanned!(span=> __row));
            };
            if !reads.iter().any(|read| read.ident == field.ident) {
                reads.push(field);
            }
            let (as_field, position) = (vertex.as_field(field), vertex.position(field));
            Some(quote_spanned!(span=> (#as_field::size(&__shapes[#position]))))
        });
        rewrite::contract(&mut body, runtime);
        let reads = reads.into_iter().map(|field| vertex.position(field));
        quote!(#runtime::Formula { text: #text, reads: &[#(#reads),*], evaluate: |__shapes, __row| #body })
    }

    fn constraint(&self, constraint: &Constraint) -> TokenStream {
        let runtime = self.0.runtime;
        let separation = if constraint.separation == "elem" { quote!(Element) } else { quote!(Region) };
        let fields = constraint
            .fields
            .iter()
            .filter_map(|ident| self.0.declaration.field(ident))
            .map(|field| self.0.position(field));
        let applies = self.condition(constraint.condition.as_ref(), true);
        quote!(#runtime::Constraint { separation: #runtime::Separation::#separation, fields: [#(#fields),*], applies: #applies })
    }

    /// The field as written. Assertions need to know only whether it has a `len`.
    fn written(&self, field: &Field, with_formulas: bool) -> TokenStream {
        let (runtime, as_field) = (self.0.runtime, self.0.as_field(field));
        let given = |placement: &Placement| {
            let layout = placement.layout.as_ref().map(|layout| self.0.layout(layout));
            let layout = self.optional(layout.map(|layout| quote!(<#layout as #runtime::layout::Layout>::KIND)));
            let align = self.optional(placement.align.as_ref().map(|align| self.constant(align)));
            let interleaved = self.condition(placement.interleaved.as_ref(), false);
            let formula = |len| if with_formulas { self.formula(len) } else { quote!(#runtime::Given::ANY_LEN) };
            let len = self.optional(placement.len.as_ref().map(formula));
            quote!(#runtime::Given { layout: #layout, align: #align, interleaved: #interleaved, len: #len })
        };
        let (outer, rows) = (given(&field.outer), given(&field.rows));
        quote!(#runtime::Written { kind: #as_field::KIND, outer: #outer, rows: #rows })
    }

    fn field(&self, field: &Field) -> TokenStream {
        let (name, doc, conditions) = (field.poplar_name(), doc_comment(&field.attributes), field.conditions());
        let (written, location) = (self.written(field, true), location(field.ident.span(), self.0.runtime));
        let levels = self.levels(self.0.declaration.options.levels.iter().chain(&field.levels));
        let over_read = field.over_read.unwrap_or(0);
        let assertions = self.is_generic(field).then(|| self.assertions(field));
        let values = self.optional(field.values.as_ref().map(|range| self.values(range)));
        quote!(#conditions { #assertions (#written).describe(#name, #doc, #location, #over_read, #levels, #values) })
    }

    fn is_generic(&self, field: &Field) -> bool {
        self.0.is_generic(self.written(field, false))
    }

    /// Statements that fail the build, each at the tokens to blame.
    fn assertions(&self, field: &Field) -> TokenStream {
        let Some(attribute) = field.rows.attribute.as_ref().or(field.outer.attribute.as_ref()) else {
            return TokenStream::new();
        };
        let blamed = if field.rows.attribute.is_some() && field.outer.attribute.is_some() {
            field.ident.to_token_stream()
        } else {
            attribute.meta.to_token_stream()
        };
        let alignment =
            |placement: &Placement, check| placement.align.as_ref().map(|align| (align.to_token_stream(), check));
        let checks = [
            Some((blamed, quote!(form_mistake))),
            alignment(&field.outer, quote!(outer_alignment_mistake)),
            alignment(&field.rows, quote!(row_alignment_mistake)),
        ];
        let written = self.written(field, false);
        let checks = checks.into_iter().flatten().map(|(blamed, check)| {
            let (first, last) = (blamed.span(), blamed.into_iter().last().span());
            let (path, mistake) = (quote_spanned!(first=> ::core::panic!), quote_spanned!(first=> __mistake));
            let fail = quote_spanned!(last=> #path("{}", #mistake));
            quote!(if let ::core::option::Option::Some(#mistake) = (#written).#check() { #fail })
        });
        checks.collect()
    }

    /// The assertions that are the same for every instantiation, and so are made once.
    pub fn shared_assertions(&self) -> TokenStream {
        let fields = self.0.declaration.fields.iter().filter(|field| !field.broken && !self.is_generic(field));
        let constants = fields.filter_map(|field| {
            let (conditions, assertions) = (field.conditions(), self.assertions(field));
            (!assertions.is_empty()).then(|| quote!(#conditions const _: () = { #assertions };))
        });
        constants.collect()
    }
}
