- name: query_and_visualize
  description: Run a SELECT and chart its rows. x, y and color name columns; omit to choose by type.
  parameters:
    type: object
    required: [sql]
    properties:
      sql: {type: string}
      kind: {type: string, enum: [line, bar, area, point, arc]}
      x: {type: string}
      "y": {type: string}
      color: {type: string}
      title: {type: string}

- name: update_plan
  description: Replace the checklist that the user sees. Skip for simple questions.
  parameters:
    type: object
    required: [steps]
    properties:
      steps:
        type: array
        items:
          type: object
          required: [title, status]
          properties:
            title: {type: string}
            status: {type: string, enum: [pending, in_progress, completed]}

- name: list_workflows
  description: List step-by-step procedures.
  parameters: {type: object, properties: {}}

- name: start_workflow
  description: Get a procedure's steps and make them the plan.
  parameters: {type: object, required: [name], properties: {name: {type: string}}}

- name: load_skill
  description: Read an expert guide. Load the relevant one first.
  parameters: {type: object, required: [name], properties: {name: {type: string}}}
