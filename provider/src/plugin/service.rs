//! The `ResourceProvider` service: decodes each call and hands it to the lifecycle.

use std::sync::atomic::Ordering;

use futures::stream::{self, BoxStream};
use prost_types::Struct;
use tonic::{Request, Response, Status};

use super::host::{Envelope, Host};
use super::secret_keys::SecretKeys;
use super::{registry, replies};
use crate::lifecycle::{self, Checked, Naming, Sides, config};
use crate::model::{Managed, PROJECT_ID, Progress, Properties};
use agentcloud_protocol::proto::check_request::AutonamingOptions;
use agentcloud_protocol::proto::check_request::autonaming_options::Mode;
use agentcloud_protocol::proto::resource_provider_server::ResourceProvider;
use agentcloud_protocol::proto::*;
use agentcloud_protocol::{codec, split_urn};

type Reply<T> = Result<Response<T>, Status>;

fn resource_of(urn: &str) -> Result<&'static dyn Managed, Status> {
    registry::resource(split_urn(urn).0)
}

fn encoded(properties: Properties) -> Option<Struct> {
    Some(codec::encode(properties))
}

fn sides(
    id: String,
    [outputs, old_inputs, inputs]: [Option<Struct>; 3],
    ignored: Vec<String>,
) -> Result<Sides, Status> {
    Ok(Sides {
        id,
        outputs: codec::decode(outputs)?,
        old_inputs: codec::decode(old_inputs)?,
        inputs: codec::decode(inputs)?,
        ignored,
    })
}

fn naming(options: Option<AutonamingOptions>, seed: Vec<u8>) -> Naming {
    match options {
        Some(options) if options.mode() == Mode::Disable => Naming::Disabled,
        Some(options) if !options.proposed_name.is_empty() => Naming::Proposed(options.proposed_name),
        _ => Naming::Random(seed),
    }
}

#[tonic::async_trait]
impl ResourceProvider for Host {
    async fn handshake(&self, request: Request<ProviderHandshakeRequest>) -> Reply<ProviderHandshakeResponse> {
        let request = request.into_inner();
        self.set_engine(&request.engine_address);
        // Pulumi 3.174 updates after an import, but no flag says so. This is the first flag that was set after that.
        self.run().updates_after_import.store(request.supports_views, Ordering::Relaxed);
        Ok(Response::new(ProviderHandshakeResponse { accept_secrets: true, supports_autonaming_configuration: true }))
    }

    async fn attach(&self, request: Request<PluginAttach>) -> Reply<()> {
        self.set_engine(&request.get_ref().address);
        Ok(Response::new(()))
    }

    async fn get_plugin_info(&self, _: Request<()>) -> Reply<PluginInfo> {
        Ok(Response::new(PluginInfo { version: self.release.version.into() }))
    }

    async fn get_schema(&self, _: Request<GetSchemaRequest>) -> Reply<GetSchemaResponse> {
        let schema = super::schema::of_release(self.release).map_err(|error| Status::internal(error.to_string()))?;
        Ok(Response::new(GetSchemaResponse { schema: schema.to_string() }))
    }

    async fn check_config(&self, request: Request<CheckRequest>) -> Reply<CheckResponse> {
        let (metadata, _, CheckRequest { urn, news, .. }) = request.into_parts();
        let config = codec::decode(news)?;
        self.serve(Envelope::new("CheckConfig", &metadata, &urn, &[&config]), async |operation| {
            let failures = replies::failures(config::check(&operation, &config), |_| false);
            Ok(CheckResponse { failures, inputs: encoded(config) })
        })
        .await
    }

    async fn diff_config(&self, request: Request<DiffRequest>) -> Reply<DiffResponse> {
        let (metadata, _, DiffRequest { urn, olds, news, old_inputs, .. }) = request.into_parts();
        let old = codec::decode(old_inputs.or(olds))?;
        let new = codec::decode(news)?;
        self.serve(Envelope::new("DiffConfig", &metadata, &urn, &[]), async |operation| {
            Progress::ProviderOnly.reach(&operation).await;
            Ok(replies::diff(config::diff(&old, &new)))
        })
        .await
    }

    async fn configure(&self, request: Request<ConfigureRequest>) -> Reply<ConfigureResponse> {
        let (metadata, _, ConfigureRequest { args }) = request.into_parts();
        let config = codec::decode(args)?;
        self.serve(Envelope::new("Configure", &metadata, "", &[&config]), async |_| {
            self.begin_session(config::session(&config, self.release.version)?);
            Ok(ConfigureResponse {
                accept_secrets: true,
                supports_preview: true,
                supports_autonaming_configuration: true,
            })
        })
        .await
    }

    async fn check(&self, request: Request<CheckRequest>) -> Reply<CheckResponse> {
        let (metadata, _, CheckRequest { urn, olds, news, random_seed, autonaming }) = request.into_parts();
        let resource = resource_of(&urn)?;
        let old_inputs = codec::decode(olds)?;
        let inputs = codec::decode(news)?;
        self.serve(Envelope::new("Check", &metadata, &urn, &[&inputs]), async |operation| {
            let Checked { inputs, problems } =
                lifecycle::check(resource, &operation, &old_inputs, inputs, &naming(autonaming, random_seed)).await?;
            // A misspelt property may hold a secret that nobody marked.
            let is_declared =
                |name: &str| name == PROJECT_ID || resource.spec().inputs.iter().any(|field| field.name == name);
            let may_show = |name: &str| is_declared(name) && inputs.get(name).is_some_and(|value| !value.has_secret());
            Ok(CheckResponse { failures: replies::failures(problems, may_show), inputs: encoded(inputs) })
        })
        .await
    }

    async fn diff(&self, request: Request<DiffRequest>) -> Reply<DiffResponse> {
        let (metadata, _, DiffRequest { id, urn, olds, old_inputs, news, ignore_changes }) = request.into_parts();
        let resource = resource_of(&urn)?;
        let sides = sides(id, [olds, old_inputs, news], ignore_changes)?;
        self.serve(Envelope::new("Diff", &metadata, &urn, &[&sides.outputs, &sides.inputs]), async |operation| {
            let secret_keys = SecretKeys::between(&sides.old_inputs, &sides.inputs);
            Ok(secret_keys.named_in(replies::diff(lifecycle::diff(resource, &operation, sides).await?)))
        })
        .await
    }

    async fn create(&self, request: Request<CreateRequest>) -> Reply<CreateResponse> {
        let (metadata, _, CreateRequest { urn, properties, timeout, preview }) = request.into_parts();
        let resource = resource_of(&urn)?;
        let inputs = codec::decode(properties)?;
        self.serve(Envelope::new("Create", &metadata, &urn, &[&inputs]).timeout(timeout), async |operation| {
            let state = match preview {
                true => lifecycle::preview_create(resource, &operation, &inputs)?,
                false => lifecycle::create(resource, &operation, &inputs).await?,
            };
            Ok(CreateResponse { id: state.id.clone(), properties: encoded(state.into_stored()) })
        })
        .await
    }

    async fn read(&self, request: Request<ReadRequest>) -> Reply<ReadResponse> {
        let (metadata, _, ReadRequest { id, urn, properties, inputs, timeout }) = request.into_parts();
        let resource = resource_of(&urn)?;
        let outputs = codec::decode(properties)?;
        let inputs = codec::decode(inputs)?;
        self.serve(Envelope::new("Read", &metadata, &urn, &[&outputs, &inputs]).timeout(timeout), async |operation| {
            Ok(match lifecycle::read(resource, operation, id, outputs, inputs).await? {
                Some(found) => ReadResponse {
                    id: found.state.id.clone(),
                    properties: encoded(found.state.into_stored()),
                    inputs: encoded(found.inputs),
                },
                None => ReadResponse::default(),
            })
        })
        .await
    }

    async fn update(&self, request: Request<UpdateRequest>) -> Reply<UpdateResponse> {
        let (metadata, _, UpdateRequest { id, urn, olds, old_inputs, news, timeout, ignore_changes, preview }) =
            request.into_parts();
        let resource = resource_of(&urn)?;
        let sides = sides(id, [olds, old_inputs, news], ignore_changes)?;
        let envelope = Envelope::new("Update", &metadata, &urn, &[&sides.outputs, &sides.inputs]);
        self.serve(envelope.timeout(timeout), async |operation| {
            let outputs = match preview {
                true => lifecycle::preview_update(resource, &operation, sides).await?,
                false => lifecycle::update(resource, &operation, sides).await?.into_stored(),
            };
            Ok(UpdateResponse { properties: encoded(outputs) })
        })
        .await
    }

    async fn delete(&self, request: Request<DeleteRequest>) -> Reply<()> {
        let (metadata, _, DeleteRequest { id, urn, properties, timeout }) = request.into_parts();
        let resource = resource_of(&urn)?;
        let outputs = codec::decode(properties)?;
        self.serve(Envelope::new("Delete", &metadata, &urn, &[&outputs]).timeout(timeout), async |operation| {
            Ok(lifecycle::delete(resource, operation, id, outputs).await?)
        })
        .await
    }

    type ListStream = BoxStream<'static, Result<ListResponse, Status>>;

    async fn list(&self, request: Request<ListRequest>) -> Reply<Self::ListStream> {
        let (metadata, _, mut request) = request.into_parts();
        let resource = registry::resource(&request.token)?;
        let query = codec::decode(request.query.take())?;
        self.serve(Envelope::new("List", &metadata, "", &[&query]), async |operation| {
            let responses = match lifecycle::list(resource, operation, &query).await? {
                Some(listed) => replies::list_page(&request, listed)?,
                None => vec![list_response::Response::Computed(list_response::Computed {})],
            };
            let messages = responses.into_iter().map(|response| Ok(ListResponse { response: Some(response) }));
            Ok(Box::pin(stream::iter(messages)) as Self::ListStream)
        })
        .await
    }

    async fn invoke(&self, request: Request<InvokeRequest>) -> Reply<InvokeResponse> {
        let (metadata, _, InvokeRequest { tok, args }) = request.into_parts();
        let function = registry::function(&tok)?;
        let arguments = codec::decode(args)?;
        self.serve(Envelope::new("Invoke", &metadata, "", &[&arguments]), async |operation| {
            Ok(match lifecycle::invoke(function, operation, arguments).await? {
                Ok(result) => InvokeResponse { r#return: encoded(result), failures: vec![] },
                Err(problems) => InvokeResponse { r#return: None, failures: replies::failures(problems, |_| false) },
            })
        })
        .await
    }

    async fn cancel(&self, _: Request<()>) -> Reply<()> {
        self.cancel_session();
        Ok(Response::new(()))
    }
}
