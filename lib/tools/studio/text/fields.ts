import {
  fieldOf,
  type Fields,
  giveId,
  idOf,
  isItemList,
  isSame,
  isSameInAnyOrder,
  listAt,
  recordsAt,
  revise,
  reviseAt,
  valueAt,
} from '../../../compiler/index.js';

export {
  fieldOf,
  type Fields,
  giveId,
  idOf,
  isItemList,
  isSame,
  isSameInAnyOrder,
  listAt,
  recordsAt,
  revise,
  reviseAt,
  valueAt,
};
