//! A proxy that demands a password and knows one host, which is really a server on loopback.

use std::net::{Ipv4Addr, SocketAddr};

use anyhow::Result;
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

const HOST: &str = "api.agentcloud.test";
/// `user:hush-p@ss`.
const CREDENTIALS: &str = "Basic dXNlcjpodXNoLXBAc3M=";

pub async fn serve(upstream: SocketAddr) -> Result<SocketAddr> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0)).await?;
    let address = listener.local_addr()?;
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(relay(BufReader::new(stream), upstream));
        }
    });
    Ok(address)
}

/// Accepts or refuses a connection by its first request.
async fn relay(mut client: BufReader<TcpStream>, upstream: SocketAddr) -> std::io::Result<()> {
    let mut head = String::new();
    while client.read_line(&mut head).await? > "\r\n".len() {}
    let answer = |status: &str| format!("HTTP/1.1 {status}\r\ncontent-length: 0\r\n\r\n");
    let authorised = head
        .lines()
        .filter_map(|line| line.split_once(": "))
        .any(|(name, value)| name.eq_ignore_ascii_case("proxy-authorization") && value == CREDENTIALS);
    let mut server = TcpStream::connect(upstream).await?;
    match head.split(' ').collect::<Vec<_>>()[..] {
        _ if !authorised => return client.write_all(answer("407 Who are you").as_bytes()).await,
        ["CONNECT", target, ..] if target == format!("{HOST}:443") => {
            client.write_all(b"HTTP/1.1 200 OK\r\n\r\n").await?
        }
        [_, target, ..] if target.starts_with(&format!("http://{HOST}/")) => server.write_all(head.as_bytes()).await?,
        _ => return client.write_all(answer("400 Where to").as_bytes()).await,
    }
    tokio::io::copy_bidirectional(&mut client, &mut server).await.map(drop)
}
