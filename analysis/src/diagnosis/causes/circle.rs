//! Constructors that need each other in a circle.

use std::collections::VecDeque;

use foldhash::HashSet;
use magesnap_format::records::place::Place;

use crate::Result;
use crate::diagnosis::case::{Case, Diagnosis, Question};
use crate::objects::{Given, Recipe};

const MAX_VISITED: usize = 600;

/// A constructor's parameter, which needs the object that is built for `needs`.
#[derive(Clone)]
struct Need {
    owner: String,
    parameter: String,
    needs: String,
    place: Place,
}

pub fn circular(case: &Case<'_>, names: &[String]) -> Result<Diagnosis> {
    let Some(circle) = circle_from(case, &names[0])? else {
        let cause = "No circle of constructors leads back to it here, so a constructor calls the object \
                     manager, or the shop runs other code.";
        let fix =
            "Inject one of the two as a \\Proxy. If the files are already so, flush the cache.";
        return Ok(Diagnosis::new(cause, fix).asking(Question::Dependencies(names[0].clone())));
    };
    let Need { owner, parameter, needs, .. } = &circle[0];
    let fix = format!(
        "Break one link with a proxy in di.xml, such as <type name=\"{owner}\"> with <argument \
         name=\"{parameter}\" xsi:type=\"object\">{needs}\\Proxy</argument>, or move what both need to a third class."
    );
    let mut diagnosis = Diagnosis::new("These constructors need each other in a circle.", fix);
    for Need { owner, parameter, needs, place } in circle {
        diagnosis.fact(format!("{owner} takes ${parameter}: {needs}"), place);
    }
    Ok(diagnosis)
}

/// The shortest chain of constructors from `name` back to it.
fn circle_from(case: &Case<'_>, name: &str) -> Result<Option<Vec<Need>>> {
    let start = case.shop.di().built(name, case.area)?.type_name;
    // Each need comes with the position of the one that led to its owner.
    let mut steps: Vec<(Option<usize>, Need)> = Vec::new();
    let (mut pending, mut seen) = (VecDeque::from([(None, start.clone())]), HashSet::default());
    while let Some((from, owner)) = pending.pop_front().filter(|_| seen.len() < MAX_VISITED) {
        for need in needs_of(case, &owner)? {
            let built = case.shop.di().built(&need.needs, case.area)?.type_name;
            steps.push((from, need));
            if built == start {
                let back = std::iter::successors(steps.last(), |(from, _)| Some(&steps[(*from)?]));
                let mut circle = Vec::from_iter(back.map(|(_, need)| need.clone()));
                circle.reverse();
                return Ok(Some(circle));
            }
            if seen.insert(built.clone()) {
                pending.push_back((Some(steps.len() - 1), built));
            }
        }
    }
    Ok(None)
}

fn needs_of(case: &Case<'_>, owner: &str) -> Result<Vec<Need>> {
    let needs = Recipe::new(case.shop, owner, case.area, Given::NOTHING)?.needs.into_iter();
    let needs = needs.filter_map(|it| {
        Some(Need {
            owner: owner.to_owned(),
            parameter: it.parameter?,
            needs: it.name,
            place: it.place,
        })
    });
    Ok(needs.collect())
}
