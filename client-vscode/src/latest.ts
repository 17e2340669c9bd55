import * as vscode from "vscode";

/** Keeps one question open at a time: a new one cancels the last, whose outcome is dropped. */
export class Latest implements vscode.Disposable {
  private source = new vscode.CancellationTokenSource();

  /** Gives undefined if a later question has overtaken this one. */
  async ask<T>(question: (token: vscode.CancellationToken) => Promise<T>): Promise<T | undefined> {
    this.source.cancel();
    this.source = new vscode.CancellationTokenSource();
    const { token } = this.source;
    try {
      const answer = await question(token);
      return token.isCancellationRequested ? undefined : answer;
    } catch (error) {
      if (token.isCancellationRequested) {
        return undefined;
      }
      throw error;
    }
  }

  dispose(): void {
    this.source.cancel();
  }
}
