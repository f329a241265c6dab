//! The order in which `Interception\Interceptor` enters the plugin methods of one call.

use magesnap_format::records::di::{HookKind, Id, Step};

/// `hooks` are the methods for one method, plugin by plugin in sorted order.
///
/// Each plugin that has an `around` closes a level. A level runs its `before` methods, then that
/// `around` with all later levels inside it, and then its `after` methods, first to last.
pub fn steps(hooks: &[(Id, HookKind)]) -> Vec<Step> {
    let (mut steps, mut afters) = (Vec::new(), Vec::new());
    let mut depth = 0;
    for own in hooks.chunk_by(|a, b| a.0 == b.0) {
        let step = |kind| {
            own.iter().find(|hook| hook.1 == kind).map(|hook| Step { plugin: hook.0, kind, depth })
        };
        let around = step(HookKind::Around);
        steps.extend(step(HookKind::Before).into_iter().chain(around));
        afters.extend(step(HookKind::After));
        depth += u32::from(around.is_some());
    }
    afters.sort_by_key(|step| std::cmp::Reverse(step.depth));
    steps.extend(afters);
    steps
}
