import { applyDecorators } from '@nestjs/common';
import type { ApiPropertyOptions } from '@nestjs/swagger';
import { Transform } from 'class-transformer';
import { IsArray, IsBoolean, IsIn, IsInt, IsOptional, IsString, Max, Min } from 'class-validator';
import { described } from '../openapi/described';

/** Decorators for a DTO's properties. Each one validates, describes for OpenAPI, and converts a query's text. */

interface Options {
  required?: boolean;
  example?: string | number;
}

const field = (
  { required = false, ...api }: ApiPropertyOptions & Options,
  ...rules: PropertyDecorator[]
): PropertyDecorator =>
  applyDecorators(
    described(({ ApiProperty }) => [ApiProperty({ ...api, required } as ApiPropertyOptions)]),
    ...(required ? [] : [IsOptional()]),
    ...rules,
  );

/** What cannot be converted is left for the validator to refuse. */
const fromText = (convert: (text: string) => unknown): PropertyDecorator =>
  Transform(({ value }) => convert(String(value)));

export const IsText = (description: string, options?: Options): PropertyDecorator =>
  field({ description, type: String, ...options }, IsString());

export const IsOneOf = (description: string, values: string[], options?: Options): PropertyDecorator =>
  field({ description, enum: values, ...options }, IsIn(values));

export const IsFlag = (description: string): PropertyDecorator =>
  field(
    { description, type: Boolean },
    IsBoolean({ message: '$property must be true or false' }),
    fromText((text) => (text === 'true' ? true : text === 'false' ? false : text)),
  );

export const IsCount = (
  description: string,
  { minimum = 0, ...options }: Options & { minimum?: number } = {},
): PropertyDecorator =>
  field(
    { description, type: 'integer', minimum, ...options },
    ...[IsInt(), Min(minimum), Max(Number.MAX_SAFE_INTEGER)],
    fromText((text) => (/^-?\d+$/.test(text) ? Number(text) : text)),
  );

export const IsCounts = (description: string): PropertyDecorator =>
  field(
    { description, type: 'integer', isArray: true },
    ...[IsArray(), IsInt({ each: true }), Min(0, { each: true }), Max(Number.MAX_SAFE_INTEGER, { each: true })],
  );

export const IsTexts = (description: string, options: Options & { enum?: string[] } = {}): PropertyDecorator =>
  field(
    { description, type: String, isArray: true, ...options },
    ...[IsArray(), options.enum ? IsIn(options.enum, { each: true }) : IsString({ each: true })],
    fromText((text) => text.split(',').flatMap((part) => part.trim() || [])),
  );

/** Any JSON. The service checks it. */
export const IsJson = (description: string, ...oneOf: object[]): PropertyDecorator => field({ description, oneOf });

export const KEEPS_NULL = Symbol('keeps null');

/** Unlike in other properties, a null here is not the same as leaving it out. */
export const KeepsNull = (): PropertyDecorator => Reflect.metadata(KEEPS_NULL, true);

export const IsAnyValue = (description: string): PropertyDecorator =>
  field({ description, oneOf: [{}], nullable: true }, KeepsNull());
