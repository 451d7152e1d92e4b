import { KTX2Loader } from 'three/addons/loaders/KTX2Loader.js';
import { TRANSCODER_WORKER } from '../../viewer/routes.js';

/**
 * A KTX2 loader that works under the page's Content-Security-Policy. A worker from a blob would inherit that policy,
 * which forbids the `eval` that the transcoder needs. A worker from the server has a policy of its own.
 */
export class ServedKtx2Loader extends KTX2Loader {
  override async init(): Promise<void> {
    await super.init();
    if (this.workerSourceURL.startsWith('blob:')) this.workerSourceURL = `${TRANSCODER_WORKER}?${this.workerSourceURL}`;
  }
}
