//! Two-phase commit for Stateright, with the actions and the one-word state of explore/twophase_test.go.
//! Usage: twophase MANAGERS WORKERS

use stateright::{Checker, Model, Property};

// The bits of the first resource manager, in each of five sets. Flags follow.
const SET_BITS: u32 = 12;
const PREPARED: u64 = 1;
const COMMITTED: u64 = 1 << SET_BITS;
const ABORTED: u64 = 1 << (2 * SET_BITS);
const TM_PREPARED: u64 = 1 << (3 * SET_BITS);
const MSG_PREPARED: u64 = 1 << (4 * SET_BITS);
const TM_COMMITTED: u64 = 1 << (5 * SET_BITS);
const TM_ABORTED: u64 = TM_COMMITTED << 1;
const MSG_COMMIT: u64 = TM_COMMITTED << 2;
const MSG_ABORT: u64 = TM_COMMITTED << 3;
const RM_STATE: u64 = PREPARED | COMMITTED | ABORTED;

struct TwoPhase {
    managers: usize,
}

impl TwoPhase {
    fn everyone(&self, set: u64) -> u64 {
        (set << self.managers) - set
    }
}

impl Model for TwoPhase {
    type State = u64;
    /// An action is the state that it leads to, so that nothing is worked out twice.
    type Action = u64;

    fn init_states(&self) -> Vec<u64> {
        vec![0]
    }

    fn actions(&self, &s: &u64, next: &mut Vec<u64>) {
        let undecided = s & (TM_COMMITTED | TM_ABORTED) == 0;
        if undecided && self.everyone(TM_PREPARED) & !s == 0 {
            next.push(s | TM_COMMITTED | MSG_COMMIT);
        }
        if undecided {
            next.push(s | TM_ABORTED | MSG_ABORT);
        }
        for rm in 0..self.managers {
            if undecided && s & (MSG_PREPARED << rm) != 0 {
                next.push(s | (TM_PREPARED << rm));
            }
            if s & (RM_STATE << rm) == 0 {
                next.push(s | ((PREPARED | MSG_PREPARED) << rm));
                next.push(s | (ABORTED << rm));
            }
            if s & MSG_COMMIT != 0 {
                next.push((s & !(RM_STATE << rm)) | (COMMITTED << rm));
            }
            if s & MSG_ABORT != 0 {
                next.push((s & !(RM_STATE << rm)) | (ABORTED << rm));
            }
        }
    }

    fn next_state(&self, _: &u64, action: u64) -> Option<u64> {
        Some(action)
    }

    fn properties(&self) -> Vec<Property<Self>> {
        vec![Property::<Self>::always("consistent", |m, s| {
            s & m.everyone(COMMITTED) == 0 || s & m.everyone(ABORTED) == 0
        })]
    }
}

fn main() {
    let argument = |i| std::env::args().nth(i).and_then(|a| a.parse().ok()).expect("usage: twophase MANAGERS WORKERS");
    let done = TwoPhase { managers: argument(1) }.checker().threads(argument(2)).spawn_dfs().join();
    done.assert_properties();
    println!("{} states", done.unique_state_count());
    // Freeing the visited set is no part of the search.
    std::process::exit(0);
}
