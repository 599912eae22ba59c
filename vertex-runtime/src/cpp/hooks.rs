//! The calls between the emulator and rewritten code.
//!
//! Its `unsafe` rests on these invariants:
//!
//! 1. Rewritten code touches only its own stack frames, its context, the shadow of a field's bytes, and bytes that are within a region's limits or
//!    that a hook has given it. See the `rewrite` module.
//! 2. Every region covers memory that the running [`Session`] borrows, or that is static. What can be written is cells.
//! 3. A hook is called only by code that [`run`] has entered, which keeps the context's `session` valid meanwhile.
//! 4. A hook stops a launch by unwinding. Rewritten code has unwind tables, and nothing to clean up.
#![expect(unsafe_code, reason = "it calls compiled C++, which calls back")]

use std::{cell::RefCell, io::Write, ptr, slice};

use super::{
    abi::{Context, Hooks, Operation, Service},
    access::MemoryAccess,
    class::Class,
    library::Library,
    maths, printf,
    session::{Buffers, Session},
};
use crate::{
    descriptor::VertexKind,
    execution::{ActiveWorkers, Chunk, Host, progress, state},
    field,
    numbers::{FloatEnvironment, control},
    shadow::Plan,
    target::WORKERS,
};

thread_local! {
    static THREAD: (Box<Context>, RefCell<Buffers>) = (new_context(), RefCell::new(Buffers::new()));
}

/// The host commits a page of it only when that is first used.
fn new_context() -> Box<Context> {
    let hooks = Hooks { read, write, refuse, stop, report, arithmetic, service, print, maths: maths::evaluate };
    let mut context = Box::<Context>::new_zeroed();
    // SAFETY: zero is valid for every field but `hooks`, which is written first.
    unsafe {
        (&raw mut (*context.as_mut_ptr()).hooks).write(hooks);
        context.assume_init()
    }
}

/// Runs a launch, and gives the set of workers that returned false.
pub(super) fn run(library: &Library, class: &Class, plan: &Plan, launch: &field::Context<'_>) -> u8 {
    THREAD.with(|(context, buffers)| {
        let buffers = &mut *buffers.borrow_mut();
        let session = Session::new(context, library, plan, launch);
        session.lay_out(class, buffers);
        context.session.set(ptr::from_ref(&session).cast());

        // A fast launch leaves the thread's state as the last checked one had it.
        let environment = if launch.is_checked() { control::environment() } else { FloatEnvironment::DEFAULT };
        state::set_chunk(Chunk::WHOLE);
        let mut failed = 0;
        for turn in 0..if class.kind == VertexKind::MultiVertex { WORKERS } else { 1 } {
            let is_ordered = launch.is_checked() && class.kind == VertexKind::MultiVertex;
            let worker = if is_ordered { state::worker_in_order(turn) } else { turn };
            let is_supervisor = class.kind == VertexKind::SupervisorVertex;
            state::switch_to::<Host>(if is_supervisor {
                ActiveWorkers::SUPERVISOR
            } else {
                ActiveWorkers::only(worker)
            });
            context.worker.set(worker as u32);
            let fuel = session.fuel();
            context.fuel.set(fuel);
            session.follow(environment);
            context.key.set(state::key());
            // SAFETY: the session has laid out the table, and outlives both calls (1, 2, 3).
            let status = unsafe {
                if turn == 0 {
                    (library.construct)(context);
                }
                (library.compute)(context, worker as u32)
            };
            failed |= u8::from(status == 0) << worker;
            if launch.is_checked() {
                progress::charge_steps(fuel.abs_diff(context.fuel.get()), session.site(0));
            }
        }
        failed
    })
}

#[inline(always)]
fn session(context: &Context) -> &Session<'_> {
    // SAFETY: only hooks call this (3).
    unsafe { &*context.session.get().cast() }
}

extern "C-unwind" fn read(context: &Context, site: u32, pointer: u64, width: u32, align: u32, reach: u32) -> usize {
    let session = session(context);
    session.check(MemoryAccess { site: session.site(site), pointer, width, align, write: false }, reach)
}

/// # Safety
/// `floats` is null, or points at `width` aligned bytes.
unsafe extern "C-unwind" fn write(
    context: &Context,
    site: u32,
    pointer: u64,
    width: u32,
    align: u32,
    floats: *const f32,
) -> usize {
    let session = session(context);
    let access = MemoryAccess { site: session.site(site), pointer, width, align, write: true };
    let host = session.check(access, 0);
    if !floats.is_null() {
        // SAFETY: the caller promises it.
        session.check_finite(access, unsafe { slice::from_raw_parts(floats, width as usize / size_of::<f32>()) });
    }
    host
}

extern "C-unwind" fn refuse(context: &Context, site: u32, pointer: u64, width: u32, writes: u32) -> ! {
    let session = session(context);
    session.refuse(MemoryAccess { site: session.site(site), pointer, width, align: 1, write: writes != 0 })
}

extern "C-unwind" fn stop(context: &Context, site: u32, reason: u32) -> ! {
    let session = session(context);
    session.incident(session.site(site), reason).stop()
}

extern "C-unwind" fn report(context: &Context, site: u32, reason: u32) {
    let session = session(context);
    session.report(session.site(site), reason);
}

extern "C-unwind" fn arithmetic(context: &Context, site: u32, operation: Operation, lanes: u32, to_half: u32) {
    let session = session(context);
    session.judge(session.site(site), operation, lanes as usize, to_half != 0);
}

extern "C-unwind" fn service(context: &Context, site: u32, service: Service, argument: u64) -> u64 {
    let session = session(context);
    session.serve(session.site(site), service, argument)
}

/// # Safety
/// `arguments` points at `count` of them.
unsafe extern "C-unwind" fn print(context: &Context, site: u32, arguments: *const u64, count: u32) -> u32 {
    let string = |start: u64| {
        let byte = |at| {
            let host = read(context, site, start.wrapping_add(at), 1, 1, 0);
            // SAFETY: `read` gives the address of a byte that may be read (2).
            unsafe { ptr::with_exposed_provenance::<u8>(host).read() }
        };
        String::from_utf8_lossy(&(0..).map(byte).take_while(|&byte| byte != 0).collect::<Vec<_>>()).into_owned()
    };
    // SAFETY: the caller promises it.
    let Some((&template, arguments)) = unsafe { slice::from_raw_parts(arguments, count as usize) }.split_first() else {
        return 0;
    };
    let text = printf::format(&string(template), arguments, string);
    // If that fails, there is nowhere left to say so.
    let _ = std::io::stderr().write_all(text.as_bytes());
    text.len() as u32
}
