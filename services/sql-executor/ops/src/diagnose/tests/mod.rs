mod drills;
mod history;
mod judging;
mod phrases;
mod staged;
