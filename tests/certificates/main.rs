//! Certificates and witnesses of whole puzzles, through the library.

mod claims;
mod forgeries;
mod searches;
#[path = "../../src/seeded.rs"]
mod seeded;

use std::fs;

use engine::{Control, Engine, ErrorKind, Input, Instance, Options, Request};
use serde_json::Value;
use tempfile::TempDir;

struct Desk {
    engine: Engine,
    control: Control,
    folder: TempDir,
}

impl Desk {
    fn new() -> Self {
        let control = Control::new(&Options::default().threads(1));
        Desk {
            engine: Engine::standard(),
            control,
            folder: TempDir::new().unwrap(),
        }
    }

    fn load(&self, model: &Value) -> Instance {
        self.engine
            .load(Input::bytes("model.json", model.to_string()), &self.control)
            .unwrap()
    }

    /// The kind and the text of the certificate, if there is a claim.
    fn prove(&self, instance: &Instance, name: &str) -> Option<(String, String)> {
        let mut report = self
            .engine
            .report(instance, &Request::solve(), &self.control)
            .unwrap();
        let path = self.folder.path().join(name);
        self.engine
            .prove(instance, &mut report, &path, &self.control)
            .unwrap();
        assert_eq!(report.stopped, None);
        Some((report.proof?, fs::read_to_string(path).unwrap()))
    }

    /// What `text` proves: that there is no solution, or the best objective.
    fn proved(&self, instance: &Instance, text: &str) -> Option<Option<Option<i128>>> {
        let path = self.folder.path().join("forged");
        fs::write(&path, text).unwrap();
        match self.engine.verify(instance, &path, &self.control) {
            Ok(own) => own.valid.then_some(own.objective.map(Some)),
            Err(error) => {
                assert_ne!(error.kind(), ErrorKind::Internal, "{error}");
                None
            }
        }
    }
}
