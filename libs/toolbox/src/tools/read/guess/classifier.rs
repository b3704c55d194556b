//! A linear support vector machine for each label, over a text's features.

use std::collections::{BTreeSet, HashMap};

const PASSES: usize = 12;
/// How much an example on the wrong side of its margin counts against large weights.
const COST: f32 = 0.7;
/// A prime, so that stepping by it visits every example, and no two of one label in a row.
const STRIDE: usize = 104_729;

pub struct Classifier {
    labels: usize,
    /// Each feature's row of `weights`, and how rare it is. The first row is the bias.
    features: HashMap<String, (usize, f32)>,
    weights: Vec<f32>,
}

/// Rows of the weights, and a value for each. It has the bias, and otherwise a length of 1.
type Vector = Vec<(usize, f32)>;

impl Classifier {
    /// Each example is a label's number and a text's features. The method is dual coordinate descent
    /// with a squared hinge loss (Hsieh and others, 2008).
    pub fn train(labels: usize, examples: &[(usize, BTreeSet<String>)]) -> Self {
        let mut counts = HashMap::<&str, usize>::new();
        for feature in examples.iter().flat_map(|(_, features)| features) {
            *counts.entry(feature).or_default() += 1;
        }
        counts.retain(|feature, count| *count > 1 || !feature.contains(' '));
        let rarity = |count: usize| (examples.len() as f32 / (1.0 + count as f32)).ln() + 1.0;
        let rows = counts.into_iter().zip(1..);
        let features: HashMap<_, _> =
            rows.map(|((name, count), row)| (name.to_owned(), (row, rarity(count)))).collect();
        let weights = vec![0.0; (features.len() + 1) * labels];
        let mut model = Self { labels, features, weights };

        let vectors = Vec::from_iter(examples.iter().map(|(_, features)| model.vector(features)));
        let (mut duals, slack) = (vec![0.0_f32; examples.len() * labels], 0.5 / COST);
        for at in (0..PASSES * examples.len()).map(|step| step * STRIDE % examples.len()) {
            for (label, score) in model.scores_of(&vectors[at]).into_iter().enumerate() {
                let side = if label == examples[at].0 { 1.0 } else { -1.0 };
                let dual = &mut duals[at * labels + label];
                let step = ((1.0 - side * score - slack * *dual) / (2.0 + slack)).max(-*dual);
                if step != 0.0 {
                    *dual += step;
                    for (row, value) in &vectors[at] {
                        model.weights[row * labels + label] += step * side * value;
                    }
                }
            }
        }
        model
    }

    /// One for each label: about 1 for a text like its examples, and -1 for one unlike them.
    pub fn scores(&self, features: &BTreeSet<String>) -> Vec<f32> {
        self.scores_of(&self.vector(features))
    }

    fn vector(&self, features: &BTreeSet<String>) -> Vector {
        let known: Vector =
            features.iter().filter_map(|it| self.features.get(it).copied()).collect();
        let length = known.iter().map(|(_, value)| value * value).sum::<f32>().sqrt();
        known.into_iter().map(|(row, value)| (row, value / length)).chain([(0, 1.0)]).collect()
    }

    fn scores_of(&self, vector: &Vector) -> Vec<f32> {
        let mut scores = vec![0.0; self.labels];
        for (row, value) in vector {
            let weights = &self.weights[row * self.labels..][..self.labels];
            scores.iter_mut().zip(weights).for_each(|(score, weight)| *score += weight * value);
        }
        scores
    }
}
