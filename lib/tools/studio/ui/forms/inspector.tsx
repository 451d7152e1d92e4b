import { Fragment, type JSX } from 'preact';
import { styleOf } from '../../timeline/lane-styles.js';
import { CommandButton } from '../buttons.js';
import { OwnerContext, useSession } from '../contexts.js';
import { Form } from './schema-form.js';
import { inspectorPage } from './inspector-pages.js';
import { RenameEverywhere } from './rename-everywhere.js';
import { NotEnteredList } from './not-entered-list.js';

export function Inspector(): JSX.Element {
  const session = useSession();
  const page = inspectorPage(session);
  const { kind, ids } = page.owner;
  return (
    <aside id="inspector" class="panel inspector" aria-label="Inspector" tabIndex={-1}>
      <Fragment key={`${kind} ${String(ids[0])}`}>
        <div class="bar title">
          <i style={{ background: styleOf(page.type).colour }} />
          <h2>{page.heading}</h2>
          <bdi class="faint grows">{page.detail}</bdi>
          {kind === 'items' && <CommandButton command="remove" icon="trash" />}
          {kind === 'track' && (
            <>
              <CommandButton command="trackUp" icon="up" />
              <CommandButton command="trackDown" icon="down" />
              <CommandButton command="removeTrack" icon="trash" />
            </>
          )}
        </div>
        {page.shape && (
          <div class="fields">
            <OwnerContext.Provider value={page.owner}>
              <Form
                page={page}
                shape={page.shape}
                objects={page.objectsIn(session.editor.state.value)}
                hidden={page.hidden}
              />
              {kind === 'document' && <RenameEverywhere />}
            </OwnerContext.Provider>
          </div>
        )}
      </Fragment>
      <NotEnteredList />
    </aside>
  );
}
