//! The game: a drone that flies from parcel to parcel under gravity.

use walkon::Schema;

pub(crate) const RATE: f32 = 30.0;
pub(crate) const FRAMES: usize = 600;

/// What the drone senses and what its pilot can do, in the order of [`Game::senses`] and [`Game::step`].
pub(crate) fn schema() -> Schema {
    Schema::new()
        .sense("parcel_x")
        .sense("parcel_y")
        .sense("speed_x")
        .sense("speed_y")
        .choice("steer", &["left", "straight", "right"])
        .button("thrust")
        .at_rate(RATE)
}

/// A game has its own dice; these need no dependency.
pub(crate) struct Dice(pub u64);

impl Dice {
    /// A number from 0 up to 1.
    pub(crate) fn roll(&mut self) -> f32 {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 40) as f32 / (1 << 24) as f32
    }
}

pub(crate) struct Game {
    dice: Dice,
    drone: [f32; 2],
    speed: [f32; 2],
    parcel: [f32; 2],
}

impl Game {
    pub(crate) fn new(seed: u64) -> Self {
        let mut game = Self { dice: Dice(seed), drone: [0.0, 5.0], speed: [0.0; 2], parcel: [0.0; 2] };
        game.drop_parcel();
        game
    }

    fn drop_parcel(&mut self) {
        self.parcel = [16.0 * self.dice.roll() - 8.0, 1.0 + 8.0 * self.dice.roll()];
    }

    /// Where the parcel is from the drone, and the drone's speed, to the centimetre.
    pub(crate) fn senses(&self) -> [f32; 4] {
        [self.parcel[0] - self.drone[0], self.parcel[1] - self.drone[1], self.speed[0], self.speed[1]]
            .map(|value| (100.0 * value).round() / 100.0)
    }

    /// Plays one frame, and gives 1 if a parcel was picked up.
    pub(crate) fn step(&mut self, [steer, thrust]: [f32; 2]) -> f32 {
        for (axis, push) in [8.0 * (steer - 1.0), 20.0 * thrust - 9.8].into_iter().enumerate() {
            self.speed[axis] += (push - 0.3 * self.speed[axis]) / RATE;
            self.drone[axis] += self.speed[axis] / RATE;
        }
        let [x, y, ..] = self.senses();
        let is_picked_up = x * x + y * y < 0.25;
        if is_picked_up {
            self.drop_parcel();
        }
        f32::from(is_picked_up)
    }
}
