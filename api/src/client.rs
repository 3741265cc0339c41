//! One API, and what this process has learnt about it.

use url::Url;

use crate::claims::Claims;
use crate::lag::RecentWrites;
use crate::request::Request;
use crate::route::Route;
use crate::sender::Sender;
use crate::snapshot::Snapshots;
use crate::{Call, Environment, Error, Hint, Result, parse_base_url, text_of, with_field};

pub struct Client {
    pub url: Url,
    pub(crate) sender: Sender,
    pub(crate) snapshots: Snapshots,
    pub(crate) claims: Claims,
    pub(crate) recent: RecentWrites,
}

impl Client {
    /// With no `configured_url`, `AC_API_URL` supplies it.
    pub fn new(configured_url: Option<Url>, environment: &Environment, user_agent: &str) -> Result<Self> {
        let base = match (configured_url, environment.get("AC_API_URL")) {
            (Some(url), _) => url,
            (None, Some(url)) => parse_base_url(url, "AC_API_URL")?,
            (None, None) => return Err(Error::invalid("the API's URL is not set").hint(Hint::NoUrl)),
        };
        let sender = Sender::new(base.clone(), environment, user_agent)?;
        let recent = RecentWrites::new(sender.clock);
        Ok(Self { url: base, sender, snapshots: Snapshots::default(), claims: Claims::default(), recent })
    }

    /// Returns once reads show all that was written before this process began.
    pub async fn outlast_lag(&self, call: &Call) -> Result<()> {
        self.recent.outlast(call, self.recent.started()).await
    }

    /// The URL of the backend that the platform names for a stack, if it names one.
    pub async fn backend_url(&self, call: &Call, project: &str, stack: &str) -> Result<Option<String>> {
        let endpoint = &self.sender.map.actions.backend;
        let query = endpoint.query(&with_field("stack", stack));
        let request = Request::get(endpoint, Route::fill(&endpoint.route, project, "")?, &query);
        let backend = self.sender.send(call, &request).await?.object(endpoint)?;
        Ok(Some(text_of(&backend, "url").to_owned()).filter(|url| !url.is_empty()))
    }
}
