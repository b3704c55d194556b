# One line for each route. A test fails while this and the router differ.
#
#   id, does          The operation's name, and its summary.
#   takes, may_take   The body: a protobuf message, or a schema of base.yaml.
#   gives             The JSON reply, likewise. `media` lists the reply's other types.
#   query             Each `name`, or `name=type` if it is no string. `!` ends one that is required.
#   empty             Statuses that come with no body.
#   open              It needs no credentials.
POST /api/v1/agent: {id: ask, takes: Question, gives: Answer, media: [text/event-stream], does: "Asks. The reply is a UI message stream, or with `Accept: application/json` the answer"}
GET /api/v1/agent/{id}/stream: {id: resumeChat, media: [text/event-stream], empty: {204: No answer is under way.}, does: "The stream of a conversation's latest question, while it is being answered"}
GET /api/v1/agent/skills: {id: listSkills, gives: SkillList, does: The skills}
GET /api/v1/answers/{id}: {id: getAnswer, gives: Answer, does: "The answer again, or 409 while there is none"}
GET /api/v1/answers/{id}/events: {id: watchAnswer, media: [text/event-stream], does: A question's stream from its start}
POST /api/v1/answers/{id}/cancel: {id: cancel, gives: Answer, does: Stops a question and its queries}
POST /api/v1/answers/{id}/replay: {id: replay, gives: ReplayReport, does: Runs an answer's queries again}
GET /api/v1/answers/{id}/receipts/{receipt}/export: {id: exportReceipt, query: [format], media: [text/csv, application/x-ndjson, application/vnd.apache.parquet], does: "A whole result, as `csv`, `jsonl` or `parquet`"}
GET /api/v1/answers/{id}/receipts/{receipt}/table: {id: getTable, gives: ShownTable, does: "Every row of a compiled result, with its labels and formats"}
GET /api/v1/answers/{id}/actions/{action}: {id: getAction, gives: ActionState, does: Whether a proposed action has run}
POST /api/v1/answers/{id}/actions/{action}/confirm: {id: confirm, takes: ConfirmRequest, gives: Receipt, does: "Runs a proposed action, once"}
GET /api/v1/answers/{id}/share: {id: getShare, gives: Share, does: Whether an answer is shared}
POST /api/v1/answers/{id}/share: {id: share, gives: Share, does: Shares an answer}
DELETE /api/v1/answers/{id}/share: {id: unshare, gives: Share, does: Stops sharing an answer}
GET /api/v1/conversations: {id: listConversations, gives: ConversationList, does: Your conversations}
GET /api/v1/conversations/{id}: {id: getConversation, gives: Conversation, does: One conversation}
PATCH /api/v1/conversations/{id}: {id: renameConversation, takes: Conversation, gives: Conversation, does: Sets a conversation's title}
DELETE /api/v1/conversations/{id}: {id: deleteConversation, gives: Nothing, does: Deletes a conversation}
POST /api/v1/feedback: {id: giveFeedback, takes: FeedbackRequest, gives: FeedbackReply, does: Rates or corrects your answer}
GET /api/v1/feedback: {id: listLessons, gives: LessonList, does: "The lessons drawn from feedback, for owners and admins"}
POST /api/v1/query: {id: query, takes: QueryRequest, gives: Receipt, does: One guarded query}
POST /api/v1/metrics/query: {id: queryMetric, takes: MetricQuery, gives: Receipt, does: "One metric query, with no English"}
GET /api/v1/catalogue: {id: getCatalogue, gives: Catalogue, does: "Your domains, with starter questions, tables and metrics"}
GET /api/v1/hosts: {id: listHosts, gives: HostList, does: The ClickHouse hosts' numbers}
GET /api/v1/models: {id: listModels, gives: ModelList, does: The models that a question may name}
GET /api/v1/findings: {id: listFindings, query: [host=integer, severity, since, limit=integer], gives: FindingList, does: "Recorded findings, for those who may ask ops"}
GET /api/v1/dashboards: {id: listDashboards, query: [hostId=integer], gives: Receipt, does: "The server's dashboards, for those who may ask ops"}
GET /api/v1/dashboards/chart: {id: getChart, query: [title!, dashboard, hostId=integer, lastHours=number, points=integer], gives: Receipt, does: "One chart's points, for those who may ask ops"}
GET /api/v1/drift: {id: listDrifts, gives: DriftReport, does: "The open drifts, for owners and admins"}
POST /api/v1/drift: {id: scanForDrift, gives: DriftReport, does: "Scans for drift now, for admins"}
GET /api/v1/proposals: {id: listProposals, gives: ProposalList, does: "Proposed changes to the context, for owners and admins"}
GET /api/v1/proposals/{id}: {id: getProposal, gives: Proposal, does: One proposal}
POST /api/v1/proposals/{id}/approve: {id: approveProposal, may_take: DecisionRequest, gives: Proposal, does: Approves a proposal}
POST /api/v1/proposals/{id}/reject: {id: rejectProposal, may_take: DecisionRequest, gives: Proposal, does: Rejects a proposal}
POST /api/v1/proposals/{id}/retry: {id: retryProposal, may_take: DecisionRequest, gives: Proposal, does: Has a proposal tried again}
GET /api/v1/quarantines: {id: listQuarantines, gives: QuarantineList, does: "The quarantined metrics, for owners and admins"}
POST /api/v1/quarantines: {id: quarantine, takes: Quarantine, gives: Quarantine, does: Stops a metric from being answered}
DELETE /api/v1/quarantines/{metric}: {id: release, gives: Quarantine, does: Releases a metric}
GET /api/v1/context: {id: getContext, query: [commit], gives: Bundle, does: "The published context or a stored one, for admins"}
POST /api/v1/context: {id: publishContext, takes: PublishRequest, gives: Pointers, does: "Stores or publishes a context, for admins"}
POST /api/v1/proposals/{id}/accept: {id: acceptResults, takes: DecisionRequest, gives: Proposal, does: Accepts the changed results of bank questions}
GET /api/v1/review: {id: review, gives: OwnerReview, does: "The drafts that wait for an owner, and the words that people were declined on"}
POST /api/v1/review: {id: decideOnDraft, takes: DraftDecision, gives: Proposal, does: "Confirms, changes or drops a draft"}
POST /api/v1/answers/{id}/confirm: {id: confirmQuestion, takes: ConfirmQuestionRequest, gives: QuestionToConfirm, does: "Adds an answer's question and query to the context, for owners"}
POST /api/v1/suggestions: {id: suggest, takes: SuggestRequest, gives: SuggestionReport, does: "Proposes the definitions that people use in the query log, for admins"}
POST /api/v1/inspect: {id: inspect, takes: InspectRequest, gives: Receipt, does: "Looks at the warehouse without reading rows, for admins"}
GET /api/v1/doctor: {id: doctor, gives: DoctorReport, does: "The health of each service and source, for admins"}
POST /api/v1/fences: {id: fences, gives: FenceReport, does: "Attempts each forbidden act, for admins"}
GET /api/v1/dead-letters: {id: listDeadLetters, query: [limit=integer, before], gives: DeadLetterList, does: "The work that a service gave up, for admins"}
POST /api/v1/dead-letters/{id}/retry: {id: retryDeadLetter, gives: DeadLetter, does: "Retries a dead letter, once, for admins"}
GET /api/v1/session: {id: getSession, open: true, gives: Session, does: "Who you are, or that you must sign in"}
GET /auth/login: {id: signIn, open: true, query: [next], empty: {303: To the identity provider.}, does: Begins a browser's sign-in}
GET /auth/callback: {id: finishSignIn, open: true, query: [code, state, error], empty: {303: To the page.}, does: Where the identity provider sends a browser back}
POST /auth/logout: {id: signOut, open: true, empty: {303: To the page.}, does: Ends a browser's session}
POST /mcp: {id: mcp, takes: JsonRpcMessage, gives: JsonRpcMessage, media: [text/event-stream], empty: {202: It was a notification.}, does: "The Model Context Protocol, over streamable HTTP"}
GET /.well-known/oauth-protected-resource/mcp: {id: getMcpMetadata, open: true, gives: ProtectedResource, does: "Where an MCP client gets a token (RFC 9728), or 404 without an OIDC provider and a public URL"}
GET /api/v1/openapi.json: {id: getOpenApi, open: true, media: [application/json], does: This document}
GET /healthz: {id: health, open: true, media: [text/plain], does: Whether this replica is up and can store questions}
GET /api/v1/saved: {id: listSaved, gives: SavedQuestionList, does: The saved questions}
POST /api/v1/saved: {id: save, takes: SavedQuestion, gives: SavedQuestion, does: Saves a question}
DELETE /api/v1/saved/{id}: {id: removeSaved, gives: SavedQuestion, does: Removes a saved question}
POST /api/v1/saved/{id}/run: {id: runSaved, gives: SavedRun, does: Runs a saved question now}
GET /api/v1/values: {id: findValues, gives: Receipt, does: "The dimension values that match `text`, in `table` and `dimension` if those are given"}
GET /api/v1/boards: {id: listBoards, gives: BoardList, does: The caller's boards}
POST /api/v1/boards: {id: saveBoard, takes: Board, gives: Board, does: Makes or changes a board}
GET /api/v1/boards/{id}: {id: getBoard, gives: Board, does: "A board that is the caller's, or is shared"}
DELETE /api/v1/boards/{id}: {id: deleteBoard, gives: Board, does: Deletes a board}
POST /api/v1/boards/{id}/tiles/{tile}/run: {id: runTile, takes: BoardScope, gives: Answer, does: "Runs a board's tile, counted from 0, under the caller's rights"}
