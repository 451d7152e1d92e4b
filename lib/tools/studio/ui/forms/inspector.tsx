import { Fragment, type JSX } from 'preact';
import { styleOf } from '../../timeline/lane-styles.js';
import { CommandButton } from '../buttons.js';
import { OwnerContext, useSession } from '../contexts.js';
import { Form } from './schema-form.js';
import { inspectorSubject } from './inspector-subject.js';
import { RenameEverywhere } from './rename-everywhere.js';
import { NotEnteredList } from './not-entered-list.js';

export function Inspector(): JSX.Element {
  const session = useSession();
  const subject = inspectorSubject(session);
  const { kind, ids } = subject.owner;
  return (
    <aside id="inspector" class="panel inspector" aria-label="Inspector" tabIndex={-1}>
      <Fragment key={`${kind} ${String(ids[0])}`}>
        <div class="bar title">
          <i style={{ background: styleOf(subject.type).colour }} />
          <h2>{subject.heading}</h2>
          <bdi class="faint grows">{subject.detail}</bdi>
          {kind === 'items' && <CommandButton command="remove" icon="trash" />}
          {kind === 'track' && (
            <>
              <CommandButton command="trackUp" icon="up" />
              <CommandButton command="trackDown" icon="down" />
              <CommandButton command="removeTrack" icon="trash" />
            </>
          )}
        </div>
        {subject.shape && (
          <div class="fields">
            <OwnerContext.Provider value={subject.owner}>
              <Form
                subject={subject}
                shape={subject.shape}
                objects={subject.objectsIn(session.editor.state.value)}
                hidden={subject.hidden}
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
