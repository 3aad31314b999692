export * from './common.dto';
export * from './dto.pipes';
export * from './fields';
