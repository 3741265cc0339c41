//! Items as a table for people.

use serde_json::Value;

use super::console::visible;

/// A column's heading, and the member of each item that it shows.
pub type Column = (&'static str, &'static str);

fn cell(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::Bool(false) => "no".into(),
        Value::Bool(true) => "yes".into(),
        Value::String(text) => visible(text).replace('\t', " "),
        Value::Array(items) => items.iter().map(cell).collect::<Vec<_>>().join(", "),
        Value::Object(_) => format!("{} {}", cell(&value["type"]), cell(&value["name"])),
        other => other.to_string(),
    }
}

/// A column in which no item has anything is left out.
pub fn render(columns: &[Column], items: &[Value]) -> String {
    let mut lines = vec![String::new(); items.len() + 1];
    for (heading, member) in columns {
        let mut cells: Vec<String> = items.iter().map(|item| cell(&item[member])).collect();
        if cells.iter().all(String::is_empty) {
            continue;
        }
        cells.insert(0, heading.to_string());
        let width = cells.iter().map(|text| text.chars().count()).max().unwrap_or(0);
        for (line, text) in lines.iter_mut().zip(cells) {
            *line += &format!("{text}{}  ", " ".repeat(width - text.chars().count()));
        }
    }
    lines.iter().map(|line| line.trim_end()).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    #[test]
    fn the_text_of_a_cell_stays_on_its_line() {
        let items = [json!({"id": "a\n\u{1b}[2J", "runs": true}), json!({"id": "b", "runs": false, "reason": ""})];
        let table = super::render(&[("ID", "id"), ("REASON", "reason"), ("RUNS", "runs")], &items);
        assert_eq!(table, "ID            RUNS\na\\n\\u{1b}[2J  yes\nb             no");
    }
}
