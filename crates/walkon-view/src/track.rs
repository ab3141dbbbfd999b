//! What one actor did over time, in the compact form that the viewer reads.

use serde::{Serialize, Serializer};

/// A value that is stored only at the frames where it changes.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Changes<T>(Vec<(usize, T)>);

impl<T: PartialEq> Changes<T> {
    pub(crate) fn new() -> Self {
        Self(Vec::new())
    }

    pub(crate) fn set(&mut self, frame: usize, value: T) {
        self.0.pop_if(|(last, _)| *last == frame);
        if self.0.last().is_none_or(|(_, last)| *last != value) {
            self.0.push((frame, value));
        }
    }
}

/// x, y and z in centimetres, and the heading in hundredths of a radian.
pub(crate) type Pose = [i32; 4];

/// An actor's poses, in runs of consecutive frames.
#[derive(Clone, Debug, Default, Serialize)]
pub(crate) struct Track(Vec<Run>);

#[derive(Clone, Debug, Serialize)]
struct Run {
    from: usize,
    count: usize,
    #[serde(rename = "steps", serialize_with = "as_steps")]
    poses: Vec<Pose>,
}

impl Track {
    pub(crate) fn set(&mut self, frame: usize, pose: Pose) {
        match self.0.last_mut().filter(|run| frame <= run.from + run.count) {
            Some(run) => {
                run.poses.truncate(frame - run.from);
                run.poses.push(pose);
                run.count = run.poses.len();
            }
            None => self.0.push(Run { from: frame, count: 1, poses: vec![pose] }),
        }
    }
}

/// Four columns of differences without their final zeros: steps have few digits, and what stays still has none.
fn as_steps<S: Serializer>(poses: &[Pose], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq((0..4).map(|column| {
        let mut last = 0;
        let values = poses.iter().map(|pose| i64::from(pose[column]));
        let mut steps: Vec<i64> = values.map(|value| value - std::mem::replace(&mut last, value)).collect();
        steps.truncate(steps.iter().rposition(|&step| step != 0).map_or(0, |index| index + 1));
        steps
    }))
}
