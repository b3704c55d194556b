//! The links between NATS nodes, as relays of the test's own, so that one node can be cut off.

use std::net::SocketAddr;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::tcp::{OwnedReadHalf, OwnedWriteHalf};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

/// Holds the node that is cut off.
#[derive(Default)]
pub struct Network(watch::Sender<Option<usize>>);

impl Network {
    /// The address at which one node reaches another, which listens on `port`.
    pub async fn link(&self, nodes: [usize; 2], port: u16) -> SocketAddr {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let (address, cut) = (listener.local_addr().unwrap(), self.0.subscribe());
        tokio::spawn(async move {
            while let Ok((near, _)) = listener.accept().await {
                let Ok(far) = TcpStream::connect(("127.0.0.1", port)).await else { continue };
                let [near, far] = [near, far].map(|socket| {
                    socket.set_nodelay(true).ok();
                    socket.into_split()
                });
                tokio::spawn(relay(near.0, far.1, nodes, cut.clone()));
                tokio::spawn(relay(far.0, near.1, nodes, cut.clone()));
            }
        });
        address
    }

    /// Its clients still reach it. `None` ends the partition.
    pub fn cut_off(&self, node: Option<usize>) {
        self.0.send_replace(node);
    }
}

/// As TCP does across a partition, it holds bytes back and closes nothing.
async fn relay(
    mut from: OwnedReadHalf,
    mut to: OwnedWriteHalf,
    nodes: [usize; 2],
    mut cut: watch::Receiver<Option<usize>>,
) -> Option<()> {
    let mut buffer = vec![0; 64 * 1024];
    loop {
        let count = from.read(&mut buffer).await.unwrap_or_default();
        drop(cut.wait_for(|cut| cut.is_none_or(|node| !nodes.contains(&node))).await.ok()?);
        to.write_all(buffer.get(..count).filter(|it| !it.is_empty())?).await.ok()?;
    }
}
