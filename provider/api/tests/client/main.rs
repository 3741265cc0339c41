//! The API client's tests. They are one program, so that what they share is compiled once.

mod built_in_map;
mod connection;
mod described;
mod http_client;
mod map_files;
mod odd_replies;
mod scripted;
