import { applyDecorators, Controller, SetMetadata, UseFilters, UseGuards, VERSION_NEUTRAL } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import type { MetaledgerOptions } from '@metaledger/core';
import { AccessGuard } from './guards/access.guard';
import { KnownQueryGuard } from './guards/known-query.guard';
import { MinSeqGuard } from './guards/min-seq.guard';
import { PreconditionGuard } from './guards/precondition.guard';
import { ErrorFilter } from './reply/error.filter';

export const API = 'api/v1';

export const IS_OURS = Symbol('MetaledgerController');

/**
 * A controller below `/api/v1`, with the guards and the filter that all our routes share. They are bound here
 * and not globally, so that a host's own routes stay as they are. A `path` that starts with a slash is outside the API.
 */
export const MetaledgerController = (path = ''): ClassDecorator =>
  applyDecorators(
    Controller({ path: path.startsWith('/') ? path : `${API}/${path}`, version: VERSION_NEUTRAL }),
    SetMetadata(IS_OURS, true),
    UseGuards(AccessGuard, KnownQueryGuard, PreconditionGuard, MinSeqGuard),
    UseFilters(ErrorFilter),
  );

/** The controller's routes exist only if the options ask for them. Its module needs a provider that injects `Mount`. */
export const MountedIf = Reflector.createDecorator<(options: MetaledgerOptions) => boolean>();
