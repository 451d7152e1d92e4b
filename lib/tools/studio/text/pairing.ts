import {
  byAllBut,
  byFields,
  byRole,
  bySubject,
  listNamesOf,
  pairItems,
  type Rule,
  same,
  sameContent,
  sharingItems,
  type Signature,
} from '../../../formats/index.js';

export {
  byAllBut,
  byFields,
  byRole,
  bySubject,
  listNamesOf,
  pairItems,
  type Rule,
  same,
  sameContent,
  sharingItems,
  type Signature,
};
