policy: todo.yaml
action:
  resource: todo-1
  facts: {resource: {type: todo, id: todo-1, properties: {ownerID: owner}}}

cases:
  - name: a viewer reads, and changes nothing, even what it owns
    action: {principal: {id: u1, roles: [viewer], attrs: {id: owner}}}
    steps:
      - {decide: {name: can_read_user}, want: {verdict: allowed, rule: read}}
      - {decide: {name: can_read_todos}, want: {verdict: allowed, rule: read}}
      - {decide: {name: can_create_todo}, want: {verdict: blocked}}
      - {decide: {name: can_update_todo}, want: {verdict: blocked}}
      - {decide: {name: can_delete_todo}, want: {verdict: blocked}}

  - name: an editor adds to-dos, and changes and deletes its own
    action: {principal: {id: u1, roles: [editor], attrs: {id: owner}}}
    steps:
      - {decide: {name: can_create_todo}, want: {verdict: allowed, rule: create}}
      - {decide: {name: can_update_todo}, want: {verdict: allowed, rule: change-own}}
      - {decide: {name: can_delete_todo}, want: {verdict: allowed, rule: change-own}}

  - name: an editor leaves others' to-dos alone
    action: {principal: {id: u2, roles: [editor], attrs: {id: other}}}
    steps:
      - {decide: {name: can_update_todo}, want: {verdict: blocked}}
      - {decide: {name: can_delete_todo}, want: {verdict: blocked}}

  - name: an administrator deletes any to-do, and changes only its own
    action: {principal: {id: u2, roles: [admin], attrs: {id: other}}}
    steps:
      - {decide: {name: can_create_todo}, want: {verdict: allowed}}
      - {decide: {name: can_delete_todo}, want: {verdict: allowed, rule: delete-any}}
      - {decide: {name: can_update_todo}, want: {verdict: blocked}}
      - decide: {name: can_update_todo, principal: {id: u1, roles: [admin], attrs: {id: owner}}}
        want: {verdict: allowed, rule: change-own}

  - name: an evil genius changes any to-do, and deletes only its own
    action: {principal: {id: u2, roles: [evil_genius], attrs: {id: other}}}
    steps:
      - {decide: {name: can_create_todo}, want: {verdict: allowed}}
      - {decide: {name: can_update_todo}, want: {verdict: allowed, rule: update-any}}
      - {decide: {name: can_delete_todo}, want: {verdict: blocked}}
      - decide: {name: can_delete_todo, principal: {id: u1, roles: [evil_genius], attrs: {id: owner}}}
        want: {verdict: allowed, rule: change-own}

  - name: with no owner on either side, nobody is the owner
    action:
      principal: {id: u2, roles: [editor]}
      facts: {resource: {type: todo, id: todo-1, properties: {}}}
    steps:
      - decide: {name: can_update_todo}
        want: {verdict: blocked, required_context: [facts.resource.properties.ownerID, principal.attrs.id]}

  - name: an action that the policy does not know is blocked
    steps:
      - decide: {name: can_archive_todo, principal: {id: u1, roles: [admin, evil_genius]}}
        want: {verdict: blocked, reason: [can_archive_todo]}
