//! A function with its types known and its names resolved, which is what `check` gives to `write`.

use proc_macro2::Span;

use super::{
    items::ItemId,
    table::Entry,
    types::{Head, Ty},
};

/// A function, or one method of an `impl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct FunctionId {
    pub item: ItemId,
    pub member: Option<usize>,
}

/// The position of a variable in its function, in the order of declaration.
pub(super) type VariableId = usize;

#[derive(Clone, Debug)]
pub(super) struct Variable {
    pub name: String,
    pub ty: Ty,
    pub is_mutable: bool,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub(super) struct Function {
    pub variables: Vec<Variable>,
    pub body: Body,
    /// Whether the emulator computes its `usize` in 32 bits, and its floats with the tile's functions.
    pub is_marked: bool,
}

/// What a function and a closure have in common.
#[derive(Clone, Debug)]
pub(super) struct Body {
    pub parameters: Vec<Pattern>,
    pub result: Ty,
    pub value: Expr,
}

#[derive(Clone, Debug)]
pub(super) struct Expr {
    pub kind: Box<Kind>,
    pub ty: Ty,
    pub span: Span,
}

impl Expr {
    pub fn new(kind: Kind, ty: impl Into<Ty>, span: Span) -> Self {
        Self { kind: Box::new(kind), ty: ty.into(), span }
    }

    pub fn refused(span: Span) -> Self {
        Self::new(Kind::Refused, Head::Refused, span)
    }

    pub fn block(statements: Vec<Statement>, tail: Option<Self>, span: Span) -> Self {
        let ty = tail.as_ref().map_or_else(Ty::unit, |tail| tail.ty.clone());
        Self::new(Kind::Block { statements, tail, label: None }, ty, span)
    }

    /// What this reference refers to.
    pub fn dereferenced(self) -> Self {
        let (ty, span) = (self.ty.argument(0), self.span);
        Self::new(Kind::Deref(self), ty, span)
    }

    /// What is behind any references.
    pub fn peeled(self) -> Self {
        if self.ty.is_reference() { self.dereferenced().peeled() } else { self }
    }

    /// A reference to this, where `head` is `Ref` or `Mut`.
    pub fn borrowed(mut self, head: Head) -> Self {
        if head == Head::Mut {
            self.lend_mutably();
        }
        let (ty, span) = (Ty::new(head, [self.ty.clone()]), self.span);
        Self::new(Kind::Borrow(self), ty, span)
    }

    /// Notes that any array that this is a slice of may be changed through it.
    pub fn lend_mutably(&mut self) {
        match &mut *self.kind {
            Kind::AsSlice(_, is_mutable) => *is_mutable = true,
            Kind::Index(base, _) if self.ty.is(Head::Slice) => base.lend_mutably(),
            _ => {}
        }
    }

    pub fn member(self, name: String, ty: Ty) -> Self {
        let span = self.span;
        Self::new(Kind::Member(self, name), ty, span)
    }

    /// The value of this, so that changing it does not change the place that it is read from.
    pub fn copied(self) -> Self {
        let (ty, span) = (self.ty.clone(), self.span);
        Self::new(Kind::Copy(self), ty, span)
    }

    /// Whether it is a condition that binds any variable.
    pub fn binds(&self) -> bool {
        match &*self.kind {
            Kind::Matches(pattern, _) | Kind::Binds(pattern, _) => pattern.binds(),
            Kind::Binary(left, _, right) => left.binds() || right.binds(),
            _ => false,
        }
    }

    /// Whether it names memory that outlives the expression, with nothing to compute.
    pub fn is_place(&self) -> bool {
        match &*self.kind {
            Kind::Variable(_) | Kind::Field(_) | Kind::Constant(..) => true,
            Kind::Member(base, _) | Kind::Deref(base) => base.is_place(),
            _ => false,
        }
    }

    /// This array as a slice.
    pub fn into_slice(self) -> Self {
        let (ty, span) = (Ty::new(Head::Slice, [self.ty.argument(0)]), self.span);
        Self::new(Kind::AsSlice(self, false), ty, span)
    }
}

/// The value of a constant. A `bool` is 0 or 1, and a variant is its position.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Value {
    Integer(i128),
    Float(f64),
    /// The members of an array, a tuple or a struct.
    List(Vec<Value>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Arithmetic,
    Bitwise,
    Shift,
    Comparison,
    Logical,
}

/// A binary operator. Rust and C++ spell each in the same way.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Operator {
    pub symbol: &'static str,
    pub class: Class,
}

/// The number of a loop or a labelled block in its function.
pub(super) type LabelId = usize;

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Refused,
    /// A number as it is written, less its suffix. Its type decides its value.
    Literal(String),
    Value(Value),
    /// A constant that keeps its name.
    Constant(String, Value),
    /// A const parameter, or the size of a type, whose value is known once the type is.
    ValueOf(Ty),
    SizeOf(Ty),
    Variable(VariableId),
    /// The vertex.
    This,
    /// A field of the vertex.
    Field(usize),
    /// The members of a tuple, an array, a struct or a range, in the order of evaluation, each with its position.
    Aggregate(Vec<(usize, Expr)>),
    /// The position of a variant that has fields, and those as in an aggregate.
    Variant(usize, Vec<(usize, Expr)>),
    Repeat(Expr),
    Default,
    Member(Expr, String),
    Index(Expr, Expr),
    /// An array, and whether it is lent mutably.
    AsSlice(Expr, bool),
    Copy(Expr),
    Deref(Expr),
    Borrow(Expr),
    Negate(Expr),
    Not(Expr),
    Binary(Expr, Operator, Expr),
    Assign(Expr, Option<Operator>, Expr),
    /// The flag says that its type is written as `usize` or `isize`, which is how the macro knows to keep to 32 bits.
    Cast(Expr, bool),
    /// `from` or `into`.
    Convert(Expr),
    /// An entry of the table, with its receiver and arguments, and the types that its letters stand for.
    Builtin(&'static Entry, Vec<Expr>, Vec<(String, Ty)>),
    Call(FunctionId, Vec<Ty>, Vec<Expr>),
    CallClosure(Expr, Vec<Expr>),
    Closure {
        body: Body,
        is_move: bool,
        first_variable: VariableId,
    },
    Block {
        statements: Vec<Statement>,
        tail: Option<Expr>,
        label: Option<LabelId>,
    },
    If(Expr, Expr, Option<Expr>),
    /// `let` as a condition.
    Matches(Pattern, Expr),
    /// The condition of a `match`'s last arm, which binds and cannot fail.
    Binds(Pattern, Expr),
    Loop {
        label: LabelId,
        condition: Option<Expr>,
        body: Expr,
    },
    For {
        label: LabelId,
        pattern: Pattern,
        iterator: Expr,
        body: Expr,
    },
    Break(LabelId, Option<Expr>),
    Continue(LabelId),
    Return(Option<Expr>),
    /// `?` on an `Option`.
    Try(Expr),
    /// Stops the launch unless the condition, if any, holds. The text is the message.
    Assert(Option<Expr>, String),
}

#[derive(Clone, Debug)]
pub(super) enum Statement {
    Comment(&'static str),
    Let { pattern: Pattern, value: Option<Expr>, otherwise: Option<Expr> },
    Expr(Expr),
}

#[derive(Clone, Debug)]
pub(super) struct Pattern {
    pub shape: Box<Shape>,
    /// The type of what it is matched against.
    pub ty: Ty,
    pub span: Span,
}

impl Pattern {
    pub fn for_each_variable(&self, visit: &mut impl FnMut(VariableId)) {
        match &*self.shape {
            Shape::Bind { variable, also, .. } => {
                visit(*variable);
                also.iter().for_each(|also| also.for_each_variable(visit));
            }
            Shape::Deref(inner) | Shape::Option(Some(inner)) => inner.for_each_variable(visit),
            Shape::Members(members) | Shape::Variant(_, members) => {
                members.iter().for_each(|(_, it)| it.for_each_variable(visit))
            }
            Shape::Elements(elements) => elements.iter().for_each(|(_, it)| it.for_each_variable(visit)),
            Shape::Slice { elements, .. } => elements.iter().for_each(|(_, it)| it.for_each_variable(visit)),
            Shape::Anything | Shape::Option(None) | Shape::Compare(_) | Shape::Either(_) => {}
        }
    }

    pub fn binds(&self) -> bool {
        let mut binds = false;
        self.for_each_variable(&mut |_| binds = true);
        binds
    }

    /// Whether it is `_`, or a name that cannot be assigned to.
    pub fn is_plain(&self, function: &Function) -> bool {
        match *self.shape {
            Shape::Bind { variable, is_borrowed: false, also: None } => !function.variables[variable].is_mutable,
            _ => matches!(*self.shape, Shape::Anything),
        }
    }
}

#[derive(Clone, Debug)]
pub(super) enum Shape {
    Anything,
    /// A variable, which may be a reference to what is matched, and any further pattern after `@`.
    Bind {
        variable: VariableId,
        is_borrowed: bool,
        also: Option<Pattern>,
    },
    Deref(Pattern),
    /// Some members of a tuple or a struct.
    Members(Vec<(String, Pattern)>),
    Elements(Vec<(usize, Pattern)>),
    /// A slice that has so many elements, or more if the pattern has `..`. A negative position counts from its end.
    Slice {
        len: usize,
        is_open: bool,
        elements: Vec<(isize, Pattern)>,
    },
    /// `Some` or `None`.
    Option(Option<Pattern>),
    /// The position of a variant, and some of its members.
    Variant(usize, Vec<(String, Pattern)>),
    /// Comparisons with constants, all of which must hold.
    Compare(Vec<(&'static str, Expr)>),
    Either(Vec<Pattern>),
}
