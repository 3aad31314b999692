import { Inject, Injectable } from '@nestjs/common';
import { ApplicationConfig } from '@nestjs/core';
import { type MetaledgerOptions, OPTIONS } from '../options';

/** Where the module's routes are in the host's application. */
@Injectable()
export class Mount {
  private known?: string;

  constructor(
    @Inject(OPTIONS) private readonly options: MetaledgerOptions,
    private readonly config: ApplicationConfig,
  ) {}

  /** Empty, or like `/metadata`. A host sets its global prefix late, so this is worked out at the first request. */
  get path(): string {
    return (this.known ??= `${this.config.getGlobalPrefix()}/${this.options.prefix ?? ''}`
      .split('/')
      .filter(Boolean)
      .map((part) => `/${part}`)
      .join(''));
  }
}
