/** The model dialog's page for models that run in this tab: choose, download, open and delete. */

import { wholeMegabytes } from '../../shared/format';
import { button, type Child, h } from '../../ui/dom';
import { chooseDevice, currentDevice, expectedSpeed, findAdapter } from '../device';
import { readFolder } from '../library/folder';
import { type Listed, listModels } from '../library/listing';
import { sizeOf } from '../library/offers';
import { deleteModel } from '../library/store';
import type { Device, JobEvent } from '../protocol';
import { runInWorker, unload } from '../runner';
import { origin, speed, whatHappens } from './facts';
import styles from './panel.css';
import { describeProgress } from './status';
import { Transfer } from './transfer';

/** A turn that takes longer than this makes the smallest model the better choice. */
const SLOW_SECONDS = 25;
/** Loading holds the weights twice, beside Python, the browser and the system. */
const MEMORY_PER_BYTE = 4;

export interface Surroundings {
  /** Aborted when the dialog closes or moves to another page. */
  closed: AbortSignal;
  /** What the dialog's main button should say. Null while it must not be pressed. */
  onAction(label: string | null): void;
  onDelete(name: string): void;
}

export class TabModelPanel {
  readonly #choices = h('fieldset', { class: 'models', 'aria-label': 'Model' });
  readonly #transfer = new Transfer();
  readonly element = h(
    'div',
    null,
    h('style', null, styles),
    this.#choices,
    this.#transfer.element,
  );
  #models: Listed[] = [];
  #device: Device = 'cpu';

  constructor(
    private chosen: string | undefined,
    private readonly surroundings: Surroundings,
  ) {}

  async refresh(): Promise<void> {
    this.#device = await currentDevice();
    this.#models = await listModels(this.#device);
    const chats = this.#models.filter(({ offer }) => offer.kind === 'chat');
    const chosen = this.#selected() ?? chats.find(({ completed }) => completed) ?? chats[0];
    this.chosen = chosen.offer.name;
    this.#choices.replaceChildren(
      h(
        'div',
        null,
        h(
          'p',
          { class: 'advice' },
          'A small, real LLM, free and with no key. ',
          whatHappens(this.#device),
        ),
        this.#recommendation(chats),
        this.#models.map(
          (model) => (model.offer.kind === 'chat' || model.stored) && this.#row(model),
        ),
        h(
          'div',
          { class: 'extras' },
          this.#folderButton(),
          (await findAdapter()) && this.#gpuSwitch(),
        ),
      ),
    );
    this.#announce();
    // On a small screen, the size, source and licence must be in view beside the button.
    if (!this.#transfer.element.hasChildNodes()) {
      this.#choices.querySelector('.model:has(:checked)')?.scrollIntoView({ block: 'nearest' });
    }
  }

  /** Downloads the chosen model if need be, and loads it. Gives its name if all went well. */
  use(): Promise<string | undefined> {
    return this.#busy(async () => {
      const model = this.#selected();
      if (!model) return undefined;
      const { closed } = this.surroundings;
      if (!model.completed && !(await this.#transfer.download(model.offer, closed)))
        return undefined;
      this.#models = await listModels(this.#device);
      return (await this.#load(this.#selected() ?? model)) ? model.offer.name : undefined;
    });
  }

  #selected(): Listed | undefined {
    return this.#models.find(({ offer }) => offer.name === this.chosen && offer.kind === 'chat');
  }

  #announce(): void {
    const model = this.#selected();
    const size = model && !model.completed && wholeMegabytes(sizeOf(model.offer));
    this.surroundings.onAction(size ? `Download ${size} and use it` : 'Use this model');
  }

  async #busy<T>(work: () => Promise<T>): Promise<T> {
    this.#choices.disabled = true;
    this.surroundings.onAction(null);
    try {
      return await work();
    } finally {
      this.#choices.disabled = false;
      await this.refresh();
    }
  }

  async #load(model: Listed): Promise<boolean> {
    const show = (event: JobEvent) => {
      if (event.type !== 'progress') return;
      this.#transfer.show(
        describeProgress(event),
        'total' in event ? event.done / event.total : undefined,
      );
    };
    const job = { kind: 'load', model: model.offer.name } as const;
    const problem = await this.#transfer.during(this.surroundings.closed, async (signal) => {
      const ending = await runInWorker(job, model, show, signal).catch((error: Error) => error);
      return signal.aborted ? '' : 'message' in ending ? ending.message : null;
    });
    if (problem) this.#transfer.fail('The model could not be loaded', problem);
    return problem === null;
  }

  #row({ offer, stored, completed }: Listed): Child {
    const onchange = () => {
      this.chosen = offer.name;
      this.#transfer.clear();
      this.#announce();
    };
    const remove = async () => {
      await deleteModel(offer.name);
      unload();
      this.surroundings.onDelete(offer.name);
      await this.refresh();
      this.#choices.querySelector<HTMLElement>(':checked')?.focus();
    };
    const chats = offer.kind === 'chat';
    const checked = offer.name === this.chosen;
    return h(
      'div',
      { class: 'model', 'data-model': offer.name },
      h(
        'label',
        null,
        chats && h('input', { type: 'radio', name: 'tab-model', checked, onchange }),
        h('b', null, offer.title),
        stored && h('small', null, completed ? 'On this computer' : 'Partly downloaded'),
      ),
      stored &&
        h(
          'button',
          {
            type: 'button',
            class: 'button small',
            'aria-label': `Delete ${offer.title}`,
            onclick: remove,
          },
          'Delete',
        ),
      h('p', null, offer.about, ' ', chats && speed(offer, this.#device)),
      h('p', { class: 'hint' }, origin(offer), ' In code: ', h('code', null, offer.name)),
    );
  }

  #recommendation(chats: Listed[]): Child {
    const [smallest] = chats.map(({ offer }) => offer).sort((a, b) => sizeOf(a) - sizeOf(b));
    const usual = chats[0].offer;
    const { deviceMemory = Infinity } = navigator as { deviceMemory?: number };
    const slow = this.#device === 'cpu' && expectedSpeed(usual).turnSeconds > SLOW_SECONDS;
    const cramped = deviceMemory * 1e9 < MEMORY_PER_BYTE * sizeOf(usual);
    if (smallest === usual || !(slow || cramped)) return null;
    const problem = slow ? 'will be slow on' : 'may need too much memory for';
    const advice = `${usual.title} ${problem} this computer. Start with ${smallest.title}.`;
    return h('p', { class: 'outcome', 'data-tone': 'warn' }, advice);
  }

  #folderButton(): Child {
    const input = h('input', { type: 'file', webkitdirectory: true, hidden: true });
    input.onchange = () => this.#busy(() => this.#copy([...(input.files ?? [])]));
    return [button('Open a model folder…', () => input.click()), input];
  }

  async #copy(picked: File[]): Promise<void> {
    try {
      const { offer, files } = await readFolder(picked, this.#device);
      if (this.#models.some((model) => model.completed && model.offer.name === offer.name)) {
        const advice = 'Delete that one first, or give the folder another name.';
        return this.#transfer.fail(`A model named ${offer.name} is here already`, advice);
      }
      const copied = await this.#transfer.download(offer, this.surroundings.closed, files);
      if (copied && offer.kind === 'chat') this.chosen = offer.name;
    } catch (error) {
      this.#transfer.fail('This folder holds no model that can run here', (error as Error).message);
    }
  }

  #gpuSwitch(): Child {
    const box = h('input', { type: 'checkbox', checked: this.#device === 'gpu' });
    box.onchange = async () => {
      chooseDevice(box.checked ? 'gpu' : 'cpu', true);
      unload();
      await this.refresh();
      this.#choices.querySelector<HTMLElement>('[type=checkbox]')?.focus();
    };
    return h('label', { class: 'tick' }, box, 'Use the graphics card');
  }
}
