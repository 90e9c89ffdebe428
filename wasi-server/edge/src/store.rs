//! Where snapshots are kept. An index is one object, written in one step, and there is no other state.

use std::cmp::Reverse;
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use bytes::Bytes;
use codegraph_edge_api::{Id, Refusal};
use hyper::StatusCode;
use object_store::aws::{AmazonS3, AmazonS3Builder, AmazonS3ConfigKey};
use object_store::local::LocalFileSystem;
use object_store::path::Path;
use object_store::prefix::PrefixStore;
use object_store::{Error, GetResult, ObjectStore, ObjectStoreExt, RetryConfig};
use serde_json::{Value, json};

/// A list is for people, who look for what is new.
const MAX_LISTED: usize = 1000;

/// A request holds its place while the store is tried again, so the default of minutes is too long.
const RETRY_TIME: Duration = Duration::from_secs(10);

pub struct Store(Box<dyn ObjectStore>);

impl Store {
    pub async fn open(place: &str) -> Result<Self> {
        let store = Self(match place.split_once("://") {
            Some(("s3", rest)) => {
                let (bucket, prefix) = rest.split_once('/').unwrap_or((rest, ""));
                Box::new(PrefixStore::new(s3(bucket)?, Path::parse(prefix)?))
            }
            Some((scheme, _)) => anyhow::bail!("--store takes a folder or s3://BUCKET/PREFIX, and not {scheme}://"),
            None => {
                std::fs::create_dir_all(place).with_context(|| format!("cannot make the folder {place}"))?;
                Box::new(LocalFileSystem::new_with_prefix(place)?.with_fsync(true))
            }
        });
        // A wrong bucket or key should stop the start, and not the first upload.
        let probe = store.0.list_with_delimiter(Some(&"probe".into())).await;
        probe.with_context(|| format!("cannot read the store {place}"))?;
        Ok(store)
    }

    pub async fn put(&self, id: &Id, snapshot: Bytes) -> Result<(), Refusal> {
        self.0.put(&id.file().into(), snapshot.into()).await.map(drop).map_err(failure)
    }

    pub async fn check(&self, id: &Id) -> Result<(), Refusal> {
        self.0.head(&id.file().into()).await.map(drop).map_err(|error| refusal(id, error))
    }

    pub async fn get(&self, id: &Id) -> Result<GetResult, Refusal> {
        self.0.get(&id.file().into()).await.map_err(|error| refusal(id, error))
    }

    pub async fn read(&self, id: &Id) -> Result<Bytes, Refusal> {
        self.get(id).await?.bytes().await.map_err(failure)
    }

    pub async fn delete(&self, id: &Id) -> Result<(), Refusal> {
        // S3 does not say whether there was anything to delete.
        self.check(id).await?;
        self.0.delete(&id.file().into()).await.map_err(|error| refusal(id, error))
    }

    /// The newest first.
    pub async fn list(&self) -> Result<Value, Refusal> {
        let objects = self.0.list_with_delimiter(None).await.map_err(failure)?.objects;
        let mut found: Vec<_> =
            objects.iter().filter_map(|it| Some((Id::of_file(it.location.filename()?)?, it))).collect();
        found.sort_by_key(|(_, object)| Reverse(object.last_modified));
        let listed = found.iter().take(MAX_LISTED).map(|(id, object)| {
            let stored = humantime::format_rfc3339_seconds(SystemTime::from(object.last_modified)).to_string();
            json!({ "id": id.to_string(), "snapshotBytes": object.size, "stored": stored })
        });
        Ok(json!({ "indexes": listed.collect::<Vec<_>>(), "total": found.len() }))
    }
}

fn s3(bucket: &str) -> Result<AmazonS3> {
    use AmazonS3ConfigKey::*;

    let retry = RetryConfig { retry_timeout: RETRY_TIME, ..RetryConfig::default() };
    let builder = AmazonS3Builder::from_env().with_bucket_name(bucket).with_retry(retry);
    // With none of these the client would look for an instance's metadata service, unasked.
    let sources = [
        AccessKeyId,
        WebIdentityTokenFile,
        ContainerCredentialsRelativeUri,
        ContainerCredentialsFullUri,
        MetadataEndpoint,
    ];
    ensure!(
        sources.iter().any(|key| builder.get_config_value(key).is_some()),
        "S3 needs credentials: set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY, or AWS_METADATA_ENDPOINT for a role"
    );
    #[expect(
        deprecated,
        reason = "it has no post-quantum key exchange, but the provider that has takes minutes to build"
    )]
    rustls::crypto::ring::default_provider().install_default().expect("this is the only client");
    Ok(builder.build()?)
}

fn refusal(id: &Id, error: Error) -> Refusal {
    if matches!(error, Error::NotFound { .. }) { id.missing() } else { failure(error) }
}

/// The cause names buckets and paths, so it is for the log alone.
fn failure(error: Error) -> Refusal {
    tracing::error!(%error, "the store failed");
    Refusal::new(StatusCode::SERVICE_UNAVAILABLE, "the store failed; the server's log has the cause")
}
