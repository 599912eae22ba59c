//! Files in and out, the stored results of the C++ codelets, exported headers, and a user's own command.

mod assignments;
mod export;
mod fixtures;
mod forms;
mod mutation;
mod outputs;
mod own_command;
mod probes;
mod reference_classes;
mod refusals;
mod saved;

use codelets as _;
