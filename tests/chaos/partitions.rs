//! The partitions of work: adding some while questions are open, and trimming them.

use futures::future::join_all;
use plumbline_bus::{Identity, Key, Kind};
use plumbline_proto::Answer;

use super::deployment::{Deployment, answering_roles, specialist};
use super::outages::{all_end_rightly, ask_rightly, count, start_all};
use super::questions::{Question, Way};
use crate::harness::{code, eventually};

/// The nodes that lead the first `count` partitions.
pub async fn leaders(on: &Deployment, count: u32) -> Vec<String> {
    let leader = async |n| on.stream(&format!("WORK_{n}")).await.cluster.unwrap().leader.unwrap();
    join_all((0..count).map(leader)).await
}

#[tokio::test]
async fn partitions_are_added_under_open_questions_and_none_is_lost_or_asked_twice() {
    let on = Deployment::start(1, answering_roles(), &[]).await;
    let admin = on.bus(Identity::Admin).await;
    on.kill(&specialist("sales")).await;
    let open = Vec::from_iter((0..8).map(|n| Question::to("sales", Way::Written, n)));
    let askings = start_all(&on, &open).await;

    on.set_up(Some(4)).await;
    let mut asked = 0;
    while on.stream("WORK_3").await.state.messages == 0 {
        asked += 1;
        ask_rightly(&on, Question::to("stock", Way::Governed, asked)).await;
        tokio::time::sleep(std::time::Duration::from_millis(100)).await;
    }
    // The new layout has other places for these, and the gateway finds them in their old one.
    let resent = start_all(&on, &open).await;
    let path = format!("/api/v1/answers/{}", askings[0].id);
    assert_eq!(code(on.client().get::<Answer>(&path).await), "NOT_ANSWERED_YET");
    admin.fills().await.unwrap();
    assert_eq!(count(&admin, Kind::Accepted).await, open.len() + asked as usize);
    on.run(specialist("sales")).await;
    all_end_rightly(&open, askings).await;
    all_end_rightly(&open, resent).await;

    let mut lower = plumbline_bus::Retention::from_env().unwrap();
    lower.partitions = Some(2);
    assert!(admin.set_up(&lower).await.unwrap_err().to_string().contains("only be raised"));
}

#[tokio::test]
async fn finished_work_is_trimmed_and_its_request_id_still_gives_the_same_answer() {
    let on = Deployment::start(1, answering_roles(), &[("PLUMBLINE_DEADLINE_SECONDS", "8")]).await;
    let (gateway, request) =
        (on.bus(Identity::Gateway).await, Question::to("sales", Way::Written, 0).request());
    let first = on.client().ask(&request).await.unwrap();
    let (accepted, calls) = (Key::accepted(&first.id), on.model.script().log.len());
    let is_trimmed = || async {
        gateway.trim(gateway.finished_work().await.unwrap()).await.unwrap();
        gateway.read(&accepted).await.unwrap().is_none().then_some(())
    };
    eventually("the work was trimmed", is_trimmed).await;
    assert_eq!(on.client().ask(&request).await.unwrap(), first);
    assert_eq!((count(&gateway, Kind::Accepted).await, on.model.script().log.len()), (0, calls));

    on.kill(&specialist("sales")).await;
    let open = start_all(&on, &[Question::to("sales", Way::Written, 1)]).await;
    gateway.trim(gateway.finished_work().await.unwrap()).await.unwrap();
    assert!(gateway.read(&Key::accepted(&open[0].id)).await.unwrap().is_some());
}
