use walkon::Method;

use crate::play::*;

#[test]
fn acting_allocates_nothing() {
    let recording = Style { delay: 2, slip: 0.1, ..PLAIN }.record(0..2);
    for (method, like_me) in [(Method::Rules, false), (Method::Rules, true), (Method::Network, true)] {
        let skill = learn(&recording, |options| (options.method, options.like_me) = (Some(method), like_me)).skill;
        let (mut states, mut actions) = ([0, 1].map(|seed| skill.start(seed)), [0.0; 2]);
        let counted = allocation_counter::measure(|| {
            for senses in recording.senses().chunks_exact(6) {
                skill.act(&mut states[0], &senses[..3], &mut actions[..1]).unwrap();
                skill.observe(&mut states[0], &[1.0]).unwrap();
                skill.act_batch(&mut states, senses, &mut actions).unwrap();
            }
            skill.restart(&mut states[0]).unwrap();
        });
        assert_eq!(counted.count_total, 0);
    }
}
