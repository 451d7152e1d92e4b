import type { JSX } from 'preact';
import { placeOf, textOf } from '../merge/describe.js';
import type { Asked } from '../storage/questions.js';
import { Action, Banner } from './banner.js';
import type { Props } from './props.js';

const MOST_LISTED = 20;

/** By where the other side of a question comes from: why it is asked, and what the two sides are called. */
const WORDING = {
  file: {
    reason: 'has changed on disk in a way that does not go with the unsaved work.',
    own: 'Here',
    other: 'On disk',
  },
  // Every page shows the same question, so either side may be this user's own edit.
  page: {
    reason: 'was changed in two pages at once, in ways that do not go together.',
    own: 'In the document',
    other: 'Left out',
  },
  browser: { reason: 'differs from unsaved work that a browser has kept.', own: 'Here', other: 'The kept work' },
};

/** Lists the changes that could not be merged, each with a choice. */
export function QuestionBanner({ session, asked }: Props & { readonly asked: Asked }): JSX.Element {
  const { questions, store } = session.saving;
  const { differences } = asked;
  const { reason, own, other } = WORDING[asked.question.from];
  const take = (index?: number): void => {
    const refusal = questions.take(asked, index);
    if (refusal !== undefined) session.refuse(`That change cannot be taken by itself. ${refusal}`);
  };
  const unlisted = differences.length - MOST_LISTED;
  return (
    <Banner kind="fault" text={`${store.name} ${reason} Choose what to keep.`}>
      <ul class="differences">
        {differences.slice(0, MOST_LISTED).map((difference, index) => (
          <li key={index}>
            <span class="grows">
              <b>{placeOf(difference)}</b>
              <br />
              {own}: <bdi>{textOf(difference.own)}</bdi>
              <br />
              {other}: <bdi>{textOf(difference.other)}</bdi>
            </span>
            <Action run={() => questions.keep(asked, index)}>Keep this</Action>
            <Action run={() => take(index)}>Take the other</Action>
          </li>
        ))}
        {unlisted > 0 && <li>There are {unlisted} more.</li>}
      </ul>
      {differences.length > 1 && (
        <>
          <Action run={() => questions.keep(asked)}>Keep all that is here</Action>
          <Action run={() => take()}>Take all the others</Action>
        </>
      )}
    </Banner>
  );
}
