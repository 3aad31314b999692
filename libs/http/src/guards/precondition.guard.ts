import { applyDecorators, type CanActivate, type ExecutionContext, Injectable, SetMetadata } from '@nestjs/common';
import { Reflector } from '@nestjs/core';
import { ApiHeader } from '@nestjs/swagger';
import { Refusal } from '@metaledger/model';
import { isRead, requestOf } from '../platform';
import { requirementOf } from './requires';

const HONOURS = Symbol('honours');

/** The route takes `If-Match`, and `If-None-Match: *`. */
export const Conditional = (): MethodDecorator =>
  applyDecorators(
    SetMetadata(HONOURS, ['If-Match', 'If-None-Match']),
    ApiHeader({ name: 'If-Match', description: 'The ETag or hash of the body being replaced', required: false }),
    ApiHeader({ name: 'If-None-Match', description: '`*` means create only', required: false }),
  );

/** The route replaces nothing, so it honours `If-None-Match: *`. */
export const CreatesOnly = (): MethodDecorator => SetMetadata(HONOURS, ['If-None-Match']);

/** A caller who sends a precondition counts on it, so a route that cannot honour one refuses it. */
@Injectable()
export class PreconditionGuard implements CanActivate {
  constructor(private readonly reflector: Reflector) {}

  canActivate(context: ExecutionContext): boolean {
    const request = requestOf(context);
    const { 'if-match': ifMatch, 'if-none-match': ifNoneMatch } = request.headers;
    if (isRead(request) || (ifMatch ?? ifNoneMatch) === undefined) return true;
    const honoured = this.reflector.get<string[] | undefined>(HONOURS, context.getHandler()) ?? [];
    if (ifMatch !== undefined && !honoured.includes('If-Match')) throw cannotHonour('If-Match');
    const { command, permission } = requirementOf(this.reflector, context);
    if (ifNoneMatch === undefined || (command === undefined && permission !== 'write-records')) return true;
    if (!honoured.includes('If-None-Match')) throw cannotHonour('If-None-Match');
    if (ifNoneMatch !== '*') throw cannotHonour('an If-None-Match other than *');
    return true;
  }
}

const cannotHonour = (what: string): Refusal =>
  new Refusal('INVALID_REQUEST', `This route cannot honour ${what}. Nothing was changed.`);
