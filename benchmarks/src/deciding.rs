//! One decision through the public API, beside a 64x64 network under tract.

use std::hint::black_box;

use tract_core::ops::einsum::EinSum;
use tract_core::ops::math;
use tract_core::prelude::*;
use walkon::{LearnOptions, Method};
use walkon_math::Random;

use crate::{Outcome, pilot, seconds};

/// What tract makes of an ONNX file of three Gemm and two Relu nodes, optimised for a batch of one.
fn network() -> TractResult<TypedModel> {
    let (mut model, mut random) = (TypedModel::default(), Random::new(0, 0));
    let mut wire = model.add_source("senses", f32::fact([1, 8]))?;
    for (layer, [inputs, outputs]) in [[8, 64], [64, 64], [64, 4]].into_iter().enumerate() {
        let mut constant = |name: &str, rows: usize| {
            let values: Vec<_> = (0..rows * outputs).map(|_| 0.2 * random.normal()).collect();
            model.add_const(format!("{name} {layer}"), Tensor::from_shape(&[rows, outputs], &values)?)
        };
        let (weights, biases) = (constant("weights", inputs)?, constant("biases", 1)?);
        let product = EinSum::new("mk,kn->mn".parse()?, f32::datum_type());
        wire = model.wire_node(format!("product {layer}"), product, &[wire, weights])?[0];
        wire = model.wire_node(format!("sum {layer}"), math::add(), &[wire, biases])?[0];
        if layer < 2 {
            let zero = model.add_const(format!("zero {layer}"), tensor2(&[[0f32]]))?;
            wire = model.wire_node(format!("relu {layer}"), math::max(), &[wire, zero])?[0];
        }
    }
    model.select_output_outlets(&[wire])?;
    model.into_optimized()
}

pub fn run() -> Outcome {
    let recording = pilot::record(10_800)?;
    let each = |work: &mut dyn FnMut()| 1e9 * seconds(21, work) / recording.len() as f64;
    let mut state = network()?.into_runnable()?.spawn()?;
    let peer = each(&mut || {
        for senses in recording.senses().chunks_exact(8) {
            let input = Tensor::from_shape(&[1, 8], senses).expect("a row has 8 senses");
            black_box(state.run(tvec!(input.into())).expect("the network runs"));
        }
    });
    println!("  {:<34}{peer:>7.0} ns", "tract, 8x64x64x4");
    for method in [Method::Rules, Method::Network] {
        let mut options = LearnOptions::default();
        options.method = Some(method);
        let learned = walkon::learn(&recording, &options)?;
        let (skill, mut actions) = (learned.skill, vec![0.0; recording.len()]);
        let mut states = vec![skill.start(0); recording.len()];
        let singly = each(&mut || {
            for senses in recording.senses().chunks_exact(8) {
                black_box(skill.act(&mut states[0], black_box(senses), &mut actions[..1]).expect("the sizes fit"));
            }
        });
        let together =
            each(&mut || skill.act_batch(&mut states, recording.senses(), &mut actions).expect("the sizes fit"));
        let name = match method {
            Method::Rules => format!("{} rules", learned.report.actions[0].rules),
            _ => "network".to_owned(),
        };
        for (how, time) in [("act", singly), ("act_batch", together)] {
            println!("  {:<34}{time:>7.0} ns  {:.1} times faster", format!("walkon, {name}, {how}"), peer / time);
        }
    }
    Ok(())
}
