//! The folders, files and lines that pick scenarios.

use agentcloud_harness::run::place::Place;

#[test]
fn a_place_is_a_folder_a_file_or_a_line() {
    let scenario: Place = "features/spec/errors.feature:12".parse().unwrap();
    assert_eq!(scenario.to_string(), "features/spec/errors.feature:12");
    for (text, contains) in [
        ("features/spec", true),
        ("./features/spec/errors.feature", true),
        ("features/spec/errors.feature:12", true),
        ("features/spec/errors.feature:1", false),
        ("features/sp", false),
    ] {
        assert_eq!(text.parse::<Place>().unwrap().contains(&scenario), contains, "{text}");
    }
}
