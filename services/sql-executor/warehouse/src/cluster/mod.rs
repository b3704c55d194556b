//! Finds the servers that a question about the cluster covers: each configured host, and each
//! replica that stands behind one.

mod kill;
mod rewrite;

use std::time::Duration;

use futures::future::join_all;
pub use kill::Killed;
use plumbline_proto::{Code, Error, cell};
use plumbline_sql::quote_text;
pub(crate) use rewrite::on_replica;

use crate::clickhouse::{Session, attempt};
use crate::{Job, Result, Warehouse};

/// How long one of several hosts may take to answer at all, so that it can't hold up the others.
const PATIENCE: Duration = Duration::from_secs(10);
const OTHER_USER: &str = "It would run the reader's statements as another user, with other rights. \
    Give the cluster a <secret> in <remote_servers>.";

/// A member of a cluster, reached through `clusterAllReplicas`.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Replica {
    pub(crate) cluster: String,
    /// Its `_shard_num`, from 1.
    pub(crate) number: usize,
}

/// A server whose system tables can be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Node {
    pub label: String,
    pub host_id: u32,
    pub replica: Option<Replica>,
}

/// A server that the question covers, and that can't be read.
#[derive(Clone, Debug)]
pub struct Unseen {
    pub label: String,
    pub reason: Error,
}

#[derive(Clone, Debug, Default)]
pub struct Nodes {
    pub seen: Vec<Node>,
    pub unseen: Vec<Unseen>,
}

#[derive(PartialEq, Eq)]
struct Cluster {
    name: String,
    members: Vec<String>,
}

impl Warehouse {
    /// The servers behind the host `only`, or behind all hosts. It fails if none answers.
    pub async fn nodes(&self, job: &Job, only: Option<u32>) -> Result<Nodes> {
        let on = |host_id| Job { host_id, replica: None, ..job.probing() };
        self.host(&on(only.unwrap_or(0)))?;
        let is_asked = |id: u32| only.is_none_or(|only| only == id);
        let clusters = (0..self.hosts()).map(async |id| self.cluster_of(&on(id)).await);
        let clusters = join_all(clusters).await;
        let mut nodes = Nodes::default();
        for (id, cluster) in (0..).zip(&clusters).filter(|(id, _)| is_asked(*id)) {
            let cluster = match cluster {
                Ok(cluster) => cluster.as_ref(),
                Err(error) => {
                    nodes.unseen.push(Unseen { label: self.host_label(id), reason: error.clone() });
                    continue;
                }
            };
            let is_peer = |other: &&Result<Option<Cluster>>| {
                other.as_ref().is_ok_and(|other| other.as_ref() == cluster)
            };
            let peers = clusters.iter().filter(is_peer).count();
            let down = clusters.iter().filter(|other| other.is_err()).count();
            // Members that are configured as hosts are read directly, which needs no further grant.
            let behind = cluster.filter(|cluster| match only {
                Some(_) => peers + down == 1 && cluster.members.len() > 1,
                None => peers + down < cluster.members.len(),
            });
            let is_covered = only.is_none()
                && nodes.seen.iter().any(|node| {
                    node.replica.is_some() && is_peer(&&clusters[node.host_id as usize])
                });
            match behind {
                Some(_) if is_covered => {}
                Some(cluster) => self.add_replicas(&on(id), cluster, &mut nodes).await?,
                None => self.add_address(&on(id), &mut nodes).await?,
            }
        }
        match nodes.unseen.first() {
            Some(first) if nodes.seen.is_empty() => Err(first.reason.clone()),
            _ => Ok(nodes),
        }
    }

    /// `None` if the host is in no cluster, or if the reader may not know.
    async fn cluster_of(&self, job: &Job) -> Result<Option<Cluster>> {
        let job = job.within(if self.hosts() > 1 { PATIENCE } else { Duration::MAX });
        let found = async {
            let mut session = self.metadata_session(&job).await?;
            let wanted = self.config.cluster.clone().unwrap_or_default();
            session.bind(&[("wanted".to_owned(), wanted)]);
            attempt(session.fetch(include_str!("members.sql")).await)
        };
        let found = found.await.map_err(|error| match error.code() {
            Code::Timeout if self.hosts() > 1 => {
                Error::new(Code::SourceUnavailable, "It did not answer in time.")
            }
            _ => error,
        })?;
        let rows = found.unwrap_or_default().rows;
        Ok(rows.first().map(|row| {
            let [name, members] = [0, 1].map(|index| cell(row, index).unwrap_or_default());
            Cluster { name: name.to_owned(), members: members.lines().map(str::to_owned).collect() }
        }))
    }

    fn address(&self, job: &Job) -> Node {
        Node { label: self.host_label(job.host_id), host_id: job.host_id, replica: None }
    }

    async fn add_address(&self, job: &Job, nodes: &mut Nodes) -> Result<()> {
        let servers = self.host(job)?.servers().await;
        if servers.len() > 1 {
            let message = format!(
                "Several servers answer at its address ({}), and each statement reached only one. \
                 List each in CLICKHOUSE_HOST, or name their cluster in \
                 PLUMBLINE_CLICKHOUSE_CLUSTER and let the reader select from system.clusters.",
                servers.join(", ")
            );
            nodes.unseen.push(self.others_behind(job, message));
        }
        nodes.seen.push(self.address(job));
        Ok(())
    }

    fn others_behind(&self, job: &Job, message: String) -> Unseen {
        let label = format!("other replicas of {}", self.host_label(job.host_id));
        Unseen { label, reason: Error::new(Code::Unavailable, message) }
    }

    async fn add_replicas(&self, job: &Job, cluster: &Cluster, nodes: &mut Nodes) -> Result<()> {
        let replica = |number| Replica { cluster: cluster.name.clone(), number };
        let session =
            self.metadata_session(&Job { replica: Some(replica(1)), ..job.clone() }).await?;
        let sql = format!(include_str!("answering.sql"), cluster = quote_text(&cluster.name));
        let answering = match session.fetch(&sql).await {
            Ok(answering) => answering,
            Err(error) if error.code == Code::Cancelled => return Err(error),
            Err(error) => {
                let advice = match error.code() {
                    Code::AccessDenied => {
                        format!(" An admin can run: GRANT REMOTE ON *.* TO {}", self.grantee(job))
                    }
                    _ => String::new(),
                };
                let (name, members) = (&cluster.name, cluster.members.join(", "));
                let message = format!(
                    "The cluster {name} has the replicas {members}, and each statement reached \
                     only one. {}{advice}",
                    error.message
                );
                nodes.unseen.push(self.others_behind(job, message));
                nodes.seen.push(self.address(job));
                return Ok(());
            }
        };
        let user_of = |number: usize| {
            let row = answering.rows.iter().find(|row| cell(row, 0) == Some(&*number.to_string()));
            row.map(|row| cell(row, 1) == Some("1"))
        };
        let all_keep_user = (1..=cluster.members.len()).all(|it| user_of(it) != Some(false));
        let may_change_user = all_keep_user || self.sees_everything(&session).await;
        for (number, member) in (1..).zip(&cluster.members) {
            let label = match self.hosts() {
                1 => member.clone(),
                _ => format!("{member}, through {}", self.host_label(job.host_id)),
            };
            let reason = match user_of(number) {
                Some(is_same) if is_same || may_change_user => {
                    let replica = Some(replica(number));
                    nodes.seen.push(Node { label, host_id: job.host_id, replica });
                    continue;
                }
                Some(_) => Error::new(Code::Unavailable, OTHER_USER),
                None => Error::new(Code::SourceUnavailable, "It did not answer."),
            };
            nodes.unseen.push(Unseen { label, reason });
        }
        Ok(())
    }

    /// Whether no other user could be shown more of the system tables than this session is.
    async fn sees_everything(&self, session: &Session) -> bool {
        for check in [
            "CHECK GRANT SELECT ON system.*",
            "CHECK GRANT SHOW, SHOW ACCESS ON *.*",
            "SELECT count() = 0 FROM system.row_policies WHERE database = 'system'",
        ] {
            if !session.fetch(check).await.is_ok_and(|rows| rows.firsts().eq(["1"])) {
                return false;
            }
        }
        true
    }
}

impl Node {
    /// The job, on this server.
    pub fn job(&self, job: &Job) -> Job {
        Job { host_id: self.host_id, replica: self.replica.clone(), ..job.clone() }
    }
}
