use plumbline_proto::Code;
use plumbline_toolbox::tools::Toolbox;
use plumbline_warehouse::Result;
use serde_json::{Value, json};

use super::{Bench, Runaway, call, found, shared, until};
use crate::{Ops, Proposal};

impl Bench {
    pub async fn propose(&self, name: &str, arguments: Value) -> Result<Proposal> {
        let (toolbox, call) = (Toolbox::new(&self.context), call(name, arguments));
        self.ops.propose(&self.warehouse, &self.job, &self.context, &toolbox, &call).await
    }

    async fn perform(&self, statement: &str) -> Result<String> {
        let receipt = self.ops.perform(&self.warehouse, &self.job, statement).await?;
        Ok(found(&receipt, statement, "outcome").to_owned())
    }
}

#[tokio::test]
async fn a_query_is_killed_only_when_its_proposal_is_performed() {
    let server = shared().await;
    let _runaways =
        (Runaway::start(server, "it's doomed").await, Runaway::start(server, "spared").await);
    let (bench, target) = (Bench::new(&[server]), || json!({"queryId": "it's doomed"}));
    let error = bench.try_run("kill_query", target()).await.unwrap_err();
    assert_eq!(error.code, Code::NeedsConfirmation);
    let Proposal { statement, .. } = bench.propose("kill_query", target()).await.unwrap();
    assert_eq!(statement, r"KILL QUERY WHERE query_id = 'it\'s doomed' AND user = 'admin'");

    assert_eq!(bench.perform(&statement).await.unwrap(), "told to stop");
    until(server, "SELECT count() = 0 FROM system.processes WHERE query_id LIKE '%doomed'").await;
    assert!(bench.perform(&statement).await.unwrap().starts_with("nothing to stop"));
    assert_eq!(bench.propose("kill_query", target()).await.unwrap_err().code, Code::NotFound);
    bench.propose("kill_query", json!({"queryId": "spared"})).await.unwrap();
}

#[tokio::test]
async fn a_failing_mutation_is_killed_and_a_table_is_merged() {
    let server = shared().await;
    let script = "CREATE TABLE shop.stuck (n UInt8, s String) ENGINE = MergeTree ORDER BY n
            SETTINGS min_parts_to_merge_at_once = 9;
        INSERT INTO shop.stuck VALUES (1, 'a');
        INSERT INTO shop.stuck VALUES (2, 'b');\n";
    server.script(script).await;
    super::plant(server, "alter-one", "ALTER TABLE shop.stuck DELETE WHERE toUInt8(s) = 1").await;
    let failing =
        "SELECT count() FROM system.mutations WHERE table = 'stuck' AND latest_fail_reason != ''";
    until(server, failing).await;
    let bench = Bench::new(&[server]);
    let mutations = bench.run("get_mutations", json!({"state": "failing"})).await;
    let id = found(&mutations, "shop.stuck", "mutation_id");
    let kill = bench.propose("kill_mutation", json!({"table": "stuck", "mutationId": id})).await;
    bench.perform(&kill.unwrap().statement).await.unwrap();
    assert_eq!(server.sql(failing).await, "0\n");

    let merge = json!({"table": "stuck", "partitionId": "all", "final": true});
    let merge = bench.propose("optimize_table", merge).await.unwrap();
    assert_eq!(merge.statement, "OPTIMIZE TABLE `shop`.`stuck` PARTITION ID 'all' FINAL");
    assert!(merge.effect.contains("has 2 parts"), "{}", merge.effect);
    assert_eq!(bench.perform(&merge.statement).await.unwrap(), "done");
    let parts = server.sql("SELECT count() FROM system.parts WHERE table = 'stuck' AND active");
    assert_eq!(parts.await, "1\n");
    let absent =
        bench.propose("optimize_table", json!({"table": "stuck", "partitionId": "9"})).await;
    assert_eq!(absent.unwrap_err().code, Code::NotFound);
}

#[tokio::test]
async fn nothing_but_a_proposal_is_performed_and_only_while_control_is_on() {
    let mut bench = Bench::new(&[shared().await]);
    for statement in ["DROP TABLE shop.x", "KILL QUERY WHERE query_id = 'a' AND user = 'b' OR 1"] {
        assert_eq!(bench.perform(statement).await.unwrap_err().code, Code::BadArguments);
    }
    bench.ops = Ops::default();
    let statement = "KILL QUERY WHERE query_id = 'a' AND user = 'b'";
    assert_eq!(bench.perform(statement).await.unwrap_err().code, Code::UnknownTool);
    let proposed = bench.propose("kill_query", json!({"queryId": "a"})).await;
    assert_eq!(proposed.unwrap_err().code, Code::UnknownTool);
}
