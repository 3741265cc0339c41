//! A PostgreSQL server on loopback, for one scenario.

use std::collections::BTreeMap;
use std::net::{Ipv4Addr, TcpListener};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::Command;

use agentcloud_toolbox::Run;
use anyhow::Result;
use tempfile::TempDir;

/// It has a character that a URL has to escape.
const PASSWORD: &str = "hush@postgres";
/// PostgreSQL refuses to run as root.
const NOBODY: u32 = 65_534;

pub struct Postgres {
    programs: PathBuf,
    folder: TempDir,
    pub url: String,
}

impl Postgres {
    /// Debian keeps the server's programs off `PATH`.
    pub fn find_programs() -> Option<PathBuf> {
        let debian = std::fs::read_dir("/usr/lib/postgresql")
            .into_iter()
            .flatten()
            .flatten()
            .map(|version| version.path().join("bin"));
        let on_path =
            which::which("initdb").ok().and_then(|initdb| Some(initdb.canonicalize().ok()?.with_file_name("")));
        debian.chain(on_path).find(|folder| folder.join("initdb").exists())
    }

    pub fn start(programs: PathBuf) -> Result<Self> {
        let port = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?.local_addr()?.port();
        let url =
            format!("postgres://pulumi:{}@127.0.0.1:{port}/postgres?sslmode=disable", PASSWORD.replace('@', "%40"));
        let server = Self { programs, folder: tempfile::tempdir()?, url };
        std::fs::write(server.folder.path().join("password"), PASSWORD)?;
        if rustix::process::getuid().is_root() {
            std::os::unix::fs::chown(&server.folder, Some(NOBODY), Some(NOBODY))?;
        }
        server
            .command("initdb")
            .args(["--username=pulumi", "--pwfile=password", "--auth=scram-sha-256", "--no-sync", "--locale=C"])
            .run()?;
        let settings = format!("-p {port} -c listen_addresses=127.0.0.1 -c unix_socket_directories= -c fsync=off");
        server.command("pg_ctl").args(["start", "--wait", "--log=log", "-o", &settings]).run()?;
        Ok(server)
    }

    /// What Pulumi keeps in it, by the paths that a file backend would have.
    pub fn files(&self) -> Result<BTreeMap<PathBuf, Vec<u8>>> {
        let query = |sql: &str| {
            let mut psql = Command::new(self.programs.join("psql"));
            psql.args(["--no-psqlrc", "--tuples-only", "--no-align", "--command", sql, &self.url]).run()
        };
        if query("select to_regclass('pulumi_state')")?.trim().is_empty() {
            return Ok(BTreeMap::new());
        }
        // Each key starts with the database's name.
        let rows = query(
            "select coalesce(json_object_agg(
                 regexp_replace(key, '^postgres/', ''), convert_from(decode(data->>'data', 'base64'), 'UTF8')
             ), '{}') from pulumi_state",
        )?;
        let files: BTreeMap<PathBuf, String> = serde_json::from_str(&rows)?;
        Ok(files.into_iter().map(|(path, content)| (path, content.into_bytes())).collect())
    }

    fn command(&self, name: &str) -> Command {
        let mut command = Command::new(self.programs.join(name));
        command.current_dir(&self.folder).args(["-D", "data"]);
        if rustix::process::getuid().is_root() {
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    }
}

impl Drop for Postgres {
    fn drop(&mut self) {
        let _ = self.command("pg_ctl").args(["stop", "--mode=immediate"]).run();
    }
}
