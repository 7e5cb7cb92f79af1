//! Whether a preference could be luck.

/// A result that luck gives more often than this is no evidence.
const MOST_LUCK: f64 = 0.05;

/// How often a fair coin splits as unevenly as these two counts do, or more so.
fn by_luck([a, b]: [usize; 2]) -> f64 {
    let tosses = a + b;
    let mut ways = 1.0;
    let mut tail = 0.0;
    for heads in 0..=a.min(b) {
        tail += ways;
        ways *= (tosses - heads) as f64 / (heads + 1) as f64;
    }
    (2.0 * tail / 2f64.powi(tosses as i32)).min(1.0)
}

/// What the votes for two named things show.
pub fn verdict(names: [&str; 2], votes @ [a, b]: [usize; 2]) -> String {
    if a == b {
        return "Neither was preferred.".to_owned();
    }
    let luck = by_luck(votes);
    let lead =
        format!("{} was preferred, {} to {}.", names[usize::from(b > a)], a.max(b), a.min(b));
    let times = (100.0 * luck).round().max(1.0);
    if a.abs_diff(b) == 1 {
        format!("{lead} That could be chance: one vote decided it.")
    } else if luck > MOST_LUCK {
        format!(
            "{lead} That could be chance: coin tosses give a split this uneven {times} times in 100."
        )
    } else {
        format!(
            "{lead} That is unlikely to be chance: coin tosses give a split this uneven only {times} times in 100."
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_clean_sweep_of_six_rounds_is_more_than_chance() {
        let odds = [[6, 0], [0, 5], [5, 1], [2, 4], [1, 0]].map(by_luck);
        assert_eq!(odds, [2.0 / 64.0, 2.0 / 32.0, 14.0 / 64.0, 44.0 / 64.0, 1.0]);
        assert!(
            verdict(["a", "b"], [0, 6]).starts_with("b was preferred, 6 to 0. That is unlikely")
        );
        assert!(verdict(["a", "b"], [5, 0]).contains("could be chance"));
    }
}
