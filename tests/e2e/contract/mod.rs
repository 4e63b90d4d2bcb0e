//! Descriptions of an API: in a run, in an editor, for `coverage` and for an agent.

mod agent;
mod coverage;
mod editing;
mod running;

use crate::support::void::*;
use crate::support::*;

const INHERITED: &str = ".voiden-inherited.void";
const PETS: &str = r##"openapi: 3.1.0
paths:
  /pets:
    post:
      operationId: addPet
      summary: Add a <b>pet</b>
      parameters: [{ name: notify, in: query, schema: { type: boolean } }]
      requestBody: { content: { application/json: { schema: { $ref: "#/components/schemas/Pet" } } } }
      responses:
        201: { content: { application/json: { schema: { $ref: "#/components/schemas/Pet" } } } }
  /pets/{id}:
    get:
      summary: Read a pet
      responses:
        200: { content: { application/json: { schema: { $ref: "#/components/schemas/Pet" } } } }
        4XX: { description: Refused }
components:
  schemas:
    Pet:
      type: object
      required: [id, name, pin]
      properties:
        id: { type: integer, readOnly: true }
        name: { type: string }
        pin: { type: string, writeOnly: true }
        api_token: { type: integer }
        tags: { type: array, items: { enum: [calm, wild] } }
"##;

fn link(path: &str) -> String {
    block(&format!("type: openapispecLink\nattrs:\n  filePath: \"{path}\""))
}

/// A project whose requests all inherit the description.
fn described(text: &str) -> Sandbox {
    Sandbox::with(&[("api.yaml", PETS), (INHERITED, &link("api.yaml")), (FILE, text)])
}
