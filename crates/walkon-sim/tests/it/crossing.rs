use walkon::{AdaptOptions, Method, PopulationOptions, Skill};
use walkon_sim::{Scene, Simulation};

fn taught(scene: &Scene, demonstrator: &str, crossings: usize, method: Option<Method>) -> Skill {
    let mut options = scene.teaching().unwrap().options();
    options.method = method;
    walkon::learn(&scene.demonstrate(&scene.character(demonstrator).unwrap(), crossings, 5).unwrap().0, &options)
        .unwrap()
        .skill
}

pub(crate) fn threads(threads: usize) -> PopulationOptions {
    let mut options = PopulationOptions::default();
    options.threads = threads;
    options
}

pub(crate) fn run(simulation: &mut Simulation, steps: usize) {
    (0..steps).for_each(|_| simulation.step().unwrap());
}

#[test]
fn three_crossings_teach_waiting_for_green_even_among_jaywalkers() {
    let scene = Scene::open("crossing").unwrap();
    let skill = taught(&scene.variant("lights").unwrap(), "careful.toml", 3, None);
    let attempts = scene.variant("jaywalking").unwrap().trial(&[skill], 77).unwrap().run_attempts(12).unwrap();
    assert!(attempts.iter().all(|attempt| attempt.events == ["arrival"]), "{attempts:?}");
    assert!(attempts.iter().any(|attempt| attempt.waited > 5.0));
}

#[test]
fn the_state_is_the_same_on_one_and_two_threads_and_across_save_and_restore() {
    let scene = Scene::open("crossing").unwrap();
    let skills = ["careless.toml", "hasty.toml"]
        .map(|name| taught(&scene.variant("cars").unwrap(), name, 4, Some(Method::Boxes)));
    let [mut one, mut two] = [1, 2].map(|count| {
        let mut simulation = Simulation::new(&scene, threads(count)).unwrap();
        simulation.teach(&skills).unwrap();
        let pupil = simulation.pupil().unwrap();
        simulation.population_mut().adapt(pupil, &AdaptOptions::default()).unwrap();
        run(&mut simulation, 555);
        simulation
    });
    // Fewer agents than this would not be shared among threads.
    assert!(two.population().agents().len() > 16);
    let mut restored = Simulation::restore(&scene, &one.save().unwrap(), threads(2)).unwrap();
    let [one, two, restored] = [&mut one, &mut two, &mut restored].map(|simulation| {
        run(simulation, 600);
        simulation.save().unwrap()
    });
    assert!(one == two, "the thread count changed the run");
    assert!(one == restored, "saving changed the run");
}

#[test]
fn traffic_keeps_flowing_and_stays_in_its_lanes() {
    let (mut simulation, mut passed) = (Simulation::new(&Scene::open("crossing").unwrap(), threads(1)).unwrap(), 0);
    for _ in 0..3000 {
        simulation.step().unwrap();
        passed += simulation.attempts().iter().filter(|attempt| attempt.group == "eastbound").count();
        assert!(
            simulation
                .things()
                .filter(|thing| thing.kind == "car")
                .all(|car| (car.body.position[1].abs() - 2.0).abs() < 0.2)
        );
    }
    assert!(passed > 40, "{passed}");
}

#[test]
fn the_scenes_keys_play_the_pupil() {
    let mut simulation =
        Simulation::new(&Scene::open("crossing").unwrap().variant("lights").unwrap(), threads(1)).unwrap();
    let pupil = simulation.pupil().unwrap();
    let speeds = [&["W"][..], &[]].map(|keys| {
        simulation.press(pupil, keys).unwrap();
        run(&mut simulation, 5);
        simulation.population().body(pupil).unwrap().speed()
    });
    assert!(speeds[0] > 1.0 && speeds[1] == 0.0, "{speeds:?}");
    assert!(simulation.press(pupil, &["q"]).is_err());
}
