# yaml-language-server: $schema=../../docs/policy.schema.json
#
# A shared to-do list: the scenario of the OpenID AuthZEN interop suite.
# Roles come with the principal. Its attribute id is the name under which it
# owns to-dos.
zone: todo
default: block

targets:
  authors: {roles: [editor, admin, evil_genius]}
  admins: {roles: [admin]}
  geniuses: {roles: [evil_genius]}

facts:
  resource: {type: map} # its type, id and properties

policies:
  - id: todos
    rules:
      - id: read
        statement: Everyone may see the users and the to-dos.
        severity: allow
        actions: [can_read_user, can_read_todos]

      - id: create
        statement: Authors may add to-dos.
        severity: allow
        targets: [authors]
        actions: [can_create_todo]

      - id: change-own
        statement: Authors may change and delete their own to-dos.
        severity: allow
        targets: [authors]
        actions: [can_update_todo, can_delete_todo]
        when: facts.resource.properties.ownerID == principal.attrs.id

      - id: update-any
        statement: An evil genius may change any to-do.
        severity: allow
        targets: [geniuses]
        actions: [can_update_todo]

      - id: delete-any
        statement: An administrator may delete any to-do.
        severity: allow
        targets: [admins]
        actions: [can_delete_todo]
