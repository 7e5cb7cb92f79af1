//! Levenberg-Marquardt, for a few variables and residuals that may come in steps.

/// Starts from zero, and returns the point within `bounds` with the least sum of squares found.
/// `residuals` gives nothing at a point that is not allowed.
pub fn minimise(bounds: &[[f64; 2]], residuals: impl Fn(&[f64]) -> Option<Vec<f64>>) -> Vec<f64> {
    let mut point = vec![0.0; bounds.len()];
    let Some(mut here) = residuals(&point) else { return point };
    for _ in 0..30 {
        let cost = dot(&here, &here);
        if cost < 0.01 {
            break;
        }
        let slopes: Vec<_> = (0..point.len())
            .map(|index| slope(&point, index, bounds[index], &here, &residuals))
            .collect();
        let step = |(damping, share): (f64, f64)| {
            let stride = damped_step(&slopes, &here, damping);
            let share = share / stride.iter().fold(1.0, |longest: f64, by| longest.max(by.abs()));
            let moved = point
                .iter()
                .zip(stride)
                .zip(bounds)
                .map(|((at, by), [least, most])| (at + share * by).clamp(*least, *most));
            let moved: Vec<_> = moved.collect();
            residuals(&moved).map(|there| (dot(&there, &there), moved, there))
        };
        let attempts = [
            (1e-6, 1.0),
            (1e-6, 0.5),
            (1e-6, 1.5),
            (1e-6, 0.2),
            (0.01, 1.0),
            (0.3, 1.0),
            (10.0, 1.0),
        ];
        match attempts.into_iter().filter_map(step).min_by(|a, b| a.0.total_cmp(&b.0)) {
            Some((lower, moved, there)) if lower < cost * 0.995 => (point, here) = (moved, there),
            _ => break,
        }
    }
    point
}

/// The probe widens until it sees some residual move. At a bound that the cost presses against,
/// the slope is zero, so that the other variables take up the step.
fn slope(
    point: &[f64],
    index: usize,
    [least, most]: [f64; 2],
    here: &[f64],
    residuals: &impl Fn(&[f64]) -> Option<Vec<f64>>,
) -> Vec<f64> {
    let probe = |by: f64| {
        let mut moved = point.to_vec();
        moved[index] = (moved[index] + by).clamp(least, most);
        residuals(&moved).map_or((point[index], here.to_vec()), |there| (moved[index], there))
    };
    let across = |by: f64| {
        let [(high, above), (low, below)] = [by, -by].map(probe);
        above
            .iter()
            .zip(below)
            .map(|(above, below)| (above - below) / (high - low).max(1e-9))
            .collect::<Vec<_>>()
    };
    let is_pinned = |slope: &Vec<f64>| {
        if dot(slope, here) > 0.0 { point[index] <= least } else { point[index] >= most }
    };
    let slope = [0.12, 0.8, 4.0].into_iter().map(across).find(|slope| dot(slope, slope) > 0.0);
    slope.filter(|slope| !is_pinned(slope)).unwrap_or_else(|| vec![0.0; here.len()])
}

/// Solves the damped normal equations by Gauss-Jordan elimination. They need no pivoting.
fn damped_step(slopes: &[Vec<f64>], residuals: &[f64], damping: f64) -> Vec<f64> {
    let equation = |(index, slope): (usize, &Vec<f64>)| {
        let mut row: Vec<_> =
            slopes.iter().map(|other| dot(slope, other)).chain([-dot(slope, residuals)]).collect();
        row[index] = row[index] * (1.0 + damping) + 1e-3;
        row
    };
    let mut rows: Vec<_> = slopes.iter().enumerate().map(equation).collect();
    for index in 0..rows.len() {
        let pivot: Vec<_> = rows[index].iter().map(|value| value / rows[index][index]).collect();
        for row in &mut rows {
            let factor = row[index];
            row.iter_mut().zip(&pivot).for_each(|(value, pivot)| *value -= factor * pivot);
        }
        rows[index] = pivot;
    }
    rows.iter().map(|row| row[slopes.len()]).collect()
}

fn dot(a: &[f64], b: &[f64]) -> f64 {
    a.iter().zip(b).map(|(a, b)| a * b).sum()
}
