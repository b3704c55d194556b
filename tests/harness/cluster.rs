//! Makes sure that a new NATS cluster has all its nodes, as docs/design/faults.md tells its operator to.

use std::time::Duration;

use anyhow::{Result, ensure};
use plumbline_runtime::retry::for_up_to;
use serde_json::Value;

/// What a server's monitoring port says of JetStream.
pub async fn report(monitor: u16, query: &str) -> Result<Value> {
    let client = plumbline_runtime::http_client().no_proxy().build()?;
    Ok(client.get(format!("http://127.0.0.1:{monitor}/jsz?{query}")).send().await?.json().await?)
}

/// NATS 2.10.27 at times leaves a node out of a new cluster, until all are restarted.
pub async fn restart_until_whole(monitors: &[u16], mut restart: impl AsyncFnMut()) {
    for _ in 0..3 {
        match for_up_to(Duration::from_secs(20), || check_whole(monitors)).await {
            Ok(()) => return,
            Err(error) => eprintln!("restarting NATS: {error:#}"),
        }
        restart().await;
    }
    panic!("the NATS cluster never had all its nodes");
}

async fn check_whole(monitors: &[u16]) -> Result<()> {
    let mut followers = 0;
    for monitor in monitors {
        // Only the leader lists the others.
        let report = report(*monitor, "").await?;
        let listed = report["meta_cluster"]["replicas"].as_array().into_iter().flatten();
        followers = followers.max(listed.filter(|it| it["current"] == true).count());
    }
    ensure!(followers + 1 == monitors.len(), "{followers} nodes follow a leader");
    Ok(())
}
