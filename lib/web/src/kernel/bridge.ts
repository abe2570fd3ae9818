/** The page's end of the line to one kernel's Python. */

import { currentEndpoint, onEndpointChange, setConnectedInCode } from '../model/settings';
import { TabModelJobs } from '../tab-model/jobs';
import { Heartbeat } from './heartbeat';
import { KernelFiles, type FolderSetup } from './kernel-files';
import { channelName, type FromPython, type ToPython } from './protocol';
import { closeQuestion, openQuestion } from './questions';

export type StuckCause = 'silence' | 'input';

export interface Surroundings {
  /** The source of each code cell, so that Python can say which one creates a missing name. */
  cells(): string[];
  folder(): Promise<FolderSetup>;
  /** Python cannot hear Stop, and why; null when it can again. */
  onStuck(cause: StuckCause | null): void;
}

export class Bridge {
  private readonly channel: BroadcastChannel;
  private readonly files = new KernelFiles(() => this.surroundings.folder());
  private readonly heartbeat: Heartbeat;
  private readonly tabModel = new TabModelJobs(() => this.stop());
  private readonly questions = new Set<string>();
  private readonly stopFollowing = onEndpointChange(() => this.choice++);
  private choice = 0;
  private choiceAtStart = 0;
  private listening = false;
  private inputOpen = false;

  constructor(
    clientId: string,
    private readonly surroundings: Surroundings,
  ) {
    this.channel = new BroadcastChannel(channelName(clientId));
    this.channel.onmessage = ({ data }: MessageEvent<string>) =>
      void this.receive(JSON.parse(data) as FromPython);
    this.heartbeat = new Heartbeat(
      () => this.send({ type: 'ping' }),
      (stuck) => surroundings.onStuck(stuck ? 'silence' : null),
    );
  }

  stop(): void {
    this.send({ type: 'stop' });
    this.tabModel.close();
    if (this.inputOpen) this.surroundings.onStuck('input');
    else this.heartbeat.hurry();
  }

  /** Python opens its end at its first cell, and cannot answer a ping before that. */
  setBusy(busy: boolean): void {
    if (busy && this.listening && !this.inputOpen) this.heartbeat.start();
    else this.heartbeat.stop();
  }

  /** Python has gone, and its questions and its `connect` with it. */
  reset(): void {
    this.listening = this.inputOpen = false;
    this.heartbeat.stop();
    this.surroundings.onStuck(null);
    this.questions.forEach(closeQuestion);
    this.questions.clear();
    this.tabModel.close();
    setConnectedInCode(null);
  }

  dispose(): void {
    this.reset();
    this.stopFollowing();
    this.files.dispose();
    this.channel.close();
  }

  private send(message: ToPython): void {
    this.channel.postMessage(JSON.stringify(message));
  }

  private async receive(message: FromPython): Promise<void> {
    switch (message.type) {
      case 'start': {
        this.listening = true;
        this.heartbeat.start();
        if (message.first) this.tabModel.warmUp(currentEndpoint());
        const news = await this.files.news(message.first);
        const choice = (this.choiceAtStart = this.choice);
        const cells = this.surroundings.cells();
        const value = { ...news, endpoint: currentEndpoint(), choice, cells };
        return this.send({ type: 'reply', id: message.id, value });
      }
      case 'end':
        if (this.choice === this.choiceAtStart) setConnectedInCode(message.connected);
        return this.send({ type: 'reply', id: message.id, value: await this.files.settle() });
      case 'question':
        this.questions.add(message.id);
        return openQuestion(message.id, (value) =>
          this.send({ type: 'reply', id: message.id, value }),
        );
      case 'question-closed':
        this.questions.delete(message.id);
        return closeQuestion(message.id);
      case 'tab-model': {
        const value = await this.tabModel.next(message.stream, message.job);
        return this.send({ type: 'reply', id: message.id, value });
      }
      case 'tab-model-closed':
        return this.tabModel.close(message.stream);
      case 'save-files':
        return this.files.save(message);
      case 'file-in-use':
        return this.files.markOutOfDate(message.store, message.name);
      case 'download':
        // Python cannot answer a ping while an import waits for its files.
        return this.setBusy(!message.open);
      case 'input':
        this.inputOpen = message.open;
        this.surroundings.onStuck(null);
        return this.setBusy(true);
      case 'pong':
        return this.heartbeat.answered();
    }
  }
}
