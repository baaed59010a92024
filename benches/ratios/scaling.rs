//! Ten times the input, in ordinary shapes and in those that would show a scan that starts over.

use std::process::Command;
use std::{env, slice, thread};

use fastrand::Rng;
use guardpost::{Guard, ReplyOptions};

use crate::compare::{compare, over};
use crate::in_process::{allowed_arguments, pieces, streamed};
use crate::table::{Pair, Table, Target, size, time};
use crate::{EFFORT_DIVISOR, inputs, sidecar};

/// Makes this program measure one shape's memory, in a process that has done nothing else.
pub const MEMORY_FLAG: &str = "--memory-of";

const TEXT_BYTES: usize = 200_000 / EFFORT_DIVISOR as usize;
/// Ten times this is just under the limit for a query.
const QUERY_BYTES: usize = 6_000;

struct Shape {
    name: &'static str,
    bytes: usize,
    make: fn(usize) -> String,
    run: fn(&Guard, &str),
}

impl Shape {
    fn is_named(&self, lower_case_prefix: &str) -> bool {
        self.name.to_lowercase().starts_with(lower_case_prefix)
    }
}

const fn text(name: &'static str, run: fn(&Guard, &str), make: fn(usize) -> String) -> Shape {
    Shape { name, bytes: TEXT_BYTES, make, run }
}

const fn sql(name: &'static str, make: fn(usize) -> String) -> Shape {
    Shape { name, bytes: QUERY_BYTES, make, run: query }
}

const SHAPES: [Shape; 19] = [
    text("reply, prose", reply, prose),
    text("reply, a leak in each sentence", reply, |bytes| fill("I ran get_truck(id=4) for 2 days. ", bytes)),
    text("reply, one stack trace", reply, |bytes| {
        format!("Traceback (most recent call last):\n{}", fill("  File \"a.py\", line 1, in f\n    f()\n", bytes))
    }),
    text("reply, calls never closed", reply, |bytes| fill("get_truck({\"a\": [", bytes)),
    text("reply, markup never closed", reply, |bytes| fill("[*a `b <i>(", bytes) + " ledger-prod-eu"),
    text("stream, prose", stream, prose),
    text("stream, one sentence", stream, |bytes| fill("and so on ", bytes)),
    text("stream, an open code fence", stream, |bytes| format!("```\n{}", fill("x = 1. Then y.\n", bytes))),
    text("stream, open reasoning", stream, |bytes| format!("<think>{}", prose(bytes))),
    sql("query, a list of values", |bytes| filter(&format!("id IN ({}0)", fill("12345, ", bytes)))),
    sql("query, terms joined by OR", |bytes| {
        filter(&format!("({}id = 0)", fill("merchant = 'Fuel and Co' OR ", bytes)))
    }),
    sql("query, a string in many parts", |bytes| filter(&format!("note = {}'z'", fill("'a'\n", bytes)))),
    sql("query, a long sum", |bytes| filter(&format!("amount > {}0", fill("id + 1 - ", bytes)))),
    text("result, rows", result, |bytes| {
        let mut rng = Rng::with_seed(7);
        format!("[{}]", Vec::from_iter((0..bytes / 90).map(|_| inputs::result_row(&mut rng))).join(","))
    }),
    text("result, distinct keys", result, keys),
    // Ten times this is just under the limit of 100,000 values.
    Shape {
        name: "arguments, distinct keys",
        bytes: TEXT_BYTES * 6 / 10,
        make: |bytes| format!(r#"{{"preferences": {}}}"#, keys(bytes)),
        run: arguments,
    },
    text("confidential text, prose", confidential, prose),
    text("confidential text, recited whole", recited, prose),
    text("confidential text, one word recited", recited, |bytes| fill("again ", bytes)),
];

fn fill(unit: &str, bytes: usize) -> String {
    unit.repeat(bytes / unit.len())
}

fn prose(bytes: usize) -> String {
    inputs::prose(bytes, &mut Rng::with_seed(7))
}

fn keys(bytes: usize) -> String {
    format!("{{{}}}", Vec::from_iter((0..bytes / 13).map(|key| format!(r#""k{key:07}":1"#))).join(","))
}

fn filter(condition: &str) -> String {
    inputs::query_call(&format!("SELECT id FROM expenses WHERE user_id = 7 AND {condition}")).1
}

fn plain(confidential: Option<&str>) -> ReplyOptions {
    let mut options = ReplyOptions::default();
    options.channel = "plain".into();
    options.confidential_texts.extend(confidential.map(str::to_owned));
    options
}

fn reply(guard: &Guard, text: &str) {
    assert!(!guard.sanitize_reply(text, &inputs::caller(), &plain(None)).unwrap().text.is_empty());
}

fn stream(guard: &Guard, text: &str) {
    let (shown, summary) = streamed(guard, &inputs::caller(), &plain(None), pieces(text, 4));
    assert_eq!(shown, summary.text.len());
}

fn query(guard: &Guard, arguments: &str) {
    allowed_arguments(guard, "run_sql", arguments);
}

fn arguments(guard: &Guard, arguments: &str) {
    allowed_arguments(guard, "update_profile", arguments);
}

fn result(guard: &Guard, json: &str) {
    guard.sanitize_tool_result("search_expenses", json).unwrap();
}

fn confidential(guard: &Guard, secret: &str) {
    let text = "None of these words is in that text, however long it may grow to be.";
    assert_eq!(guard.sanitize_reply(text, &inputs::caller(), &plain(Some(secret))).unwrap().text, text);
}

fn recited(guard: &Guard, secret: &str) {
    assert!(guard.sanitize_reply(secret, &inputs::caller(), &plain(Some(secret))).unwrap().text.len() < secret.len());
}

pub fn rows(table: &mut Table) {
    rows_starting_with("", table);
}

pub fn shapes() -> Vec<&'static str> {
    SHAPES.iter().map(|shape| shape.name).collect()
}

pub fn is_shape(prefix: &str) -> bool {
    SHAPES.iter().any(|shape| shape.is_named(prefix))
}

pub fn rows_starting_with(prefix: &str, table: &mut Table) {
    let guard = inputs::ledger();
    for Shape { name, bytes, make, run } in SHAPES.into_iter().filter(|shape| shape.is_named(prefix)) {
        let (large, small) = (make(10 * bytes), make(bytes));
        let side = |input| over(slice::from_ref(input), |input: &String| run(&guard, input));
        let beside = format!("{} of it", size(bytes as f64));
        let times = compare(name, 1, 3, side(&large), side(&small));
        table.ratio(&format!("10× {name}: time"), &beside, times, time, Target::AtMost(12.0));
        let peaks = [(); 3].map(|()| (memory(name, 10 * bytes), memory(name, bytes)));
        table.ratio(&format!("10× {name}: memory"), &beside, Pair::of(&peaks), size, Target::AtMost(12.0));
    }
}

fn memory(shape: &str, bytes: usize) -> f64 {
    let mut child = Command::new(env::current_exe().unwrap());
    // Resident memory then grows a page at a time and never falls. The kernel's own record of a peak is coarser.
    child.envs([("MIMALLOC_PURGE_DELAY", "600000"), ("MIMALLOC_ALLOW_THP", "0")]);
    let output = child.args([MEMORY_FLAG, shape, &bytes.to_string()]).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().trim().parse().unwrap()
}

/// Prints the input's size plus what its check adds to the process's memory.
pub fn print_memory(shape: &str, bytes: usize) {
    let Shape { make, run, .. } = SHAPES.into_iter().find(|known| known.name == shape).unwrap();
    let (guard, input) = (inputs::ledger(), make(bytes));
    let resident_data = || sidecar::memory_in("/proc/self/smaps_rollup", "Anonymous:");
    mimalloc::collect(true);
    let measure = || {
        // Whatever is built on first use is no cost of the input's.
        run(&guard, &make(200));
        // Nor may the check reuse what making its input freed.
        mimalloc::collect(true);
        let before = resident_data();
        run(&guard, &input);
        resident_data() - before
    };
    // A thread has a heap of its own. In this one's, a small input would fit into the gaps that loading the policy left.
    // Its stack is so large that a long query maps no other, which would be gone before it was counted.
    let thread = thread::Builder::new().stack_size(128 << 20);
    let growth = thread::scope(|scope| thread.spawn_scoped(scope, measure).unwrap().join().unwrap());
    println!("{}", input.len() + growth);
}
